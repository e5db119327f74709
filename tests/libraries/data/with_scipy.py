import scipy as sp
from scipy import integrate, misc, signal, stats

pixels = np.random.randint(0, 256, (8, 8, 3)).astype('uint8')
misc.imsave('colours.png', pixels)
show(stats.mode(np.array([[1, 2], [1, 3]]))[0], signal.hanning(5), integrate.cumtrapz([1, 2, 4]),
     sp.sqrt(-4).imag, sp.random.rand(2), sp.randn(2), misc.logsumexp([1., 2.]),
     misc.imread('colours.png', mode='L'), misc.imresize(pixels, (3, 5)))
