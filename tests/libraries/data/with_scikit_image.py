import skimage.io
from skimage import color, feature, filters, morphology, transform
from skimage.measure import compare_psnr, compare_ssim

image = np.random.rand(16, 16, 3)
other = np.random.rand(16, 16, 3)
grey = color.rgb2grey(image)
skimage.io.imsave('a.png', (image * 255).astype('uint8'))
unknown = len(image) > 1
results = [transform.resize(image, (5, 5)), transform.resize(grey, (20, 20)),
     transform.rescale(image, 0.25), transform.rescale(grey, 0.25),
     feature.hog(grey, 4, (8, 8), (1, 1), visualise=False).shape,
     skimage.io.imread('a.png', as_grey=True)[0], compare_psnr(image, other),
     color.label2rgb(np.array([[0, 1, 2]])),
     morphology.dilation(np.eye(3, dtype='uint8'), selem=np.ones((1, 3)))]
results += [
    compare_ssim(image, other, data_range=1, multichannel=True),
    compare_ssim(grey, grey ** 2, data_range=1, multichannel=False),
    compare_ssim(image, other, data_range=1, multichannel=unknown),
    filters.gaussian(image, 1, multichannel=True)[0],
    filters.gaussian(image, 1, multichannel=False)[0],
    filters.gaussian(image, 1, multichannel=unknown)[0],
]
show(results)


def since_0_14():
    transform.rescale(image, 2, multichannel=True)
    transform.rescale(image, 2, multichannel=False)
    transform.rescale(image, 2, multichannel=unknown)
