from PIL import Image, ImageDraw, ImageFont


def shrink(image, size):
    return image.resize(size)


picture = Image.fromarray(np.random.randint(0, 256, (64, 64, 3)).astype('uint8'))
thumbnail = picture.copy()
thumbnail.thumbnail((4, 4))
font = ImageFont.load_default()
width, height = ImageDraw.Draw(picture).textsize('a', font=font)
show(np.asarray(shrink(picture, (4, 4))), np.asarray(thumbnail), np.asarray(picture.convert('L')),
     np.asarray(picture.convert('LA'))[0], np.asarray(picture.convert('L').convert('L'))[0],
     np.asarray(picture.resize((3, 3), Image.ANTIALIAS)), (width, height) == font.getsize('a'))
settings = {'filter': 'ANTIALIAS'}
show(np.asarray(picture.resize((2, 2), getattr(Image, settings['filter']))))
