import matplotlib
matplotlib.use('Agg', warn=False)
import matplotlib.pyplot as plt
import pylab
from matplotlib import cm
from mpl_toolkits.mplot3d import Axes3D

x = np.abs(randn(30)) + 1
figure = plt.figure(figsize=(1, 1))
figure.canvas.set_window_title('a')
axes = figure.add_subplot(111, axisbg='red')
axes.set_axis_bgcolor('blue')
axes.set_color_cycle(['red'])
plt.hold(True)
plt.gca().hold(True)
heights = [axes.hist(x, 3, normed=True)[0], plt.hist(x, 3, normed=1)[0], pylab.hist(x, normed=1)[0]]
axes.grid(b=True)
plt.grid(b=True)
texts = [axes.annotate(s='a', xy=(1, 1)).get_text(), plt.annotate(s='b', xy=(1, 1)).get_text()]
plt.xscale('log', basex=2, nonposx='clip')
plt.yscale('log', basey=2, nonposy='clip')
axes.set_xscale('log', basex=3, nonposx='clip')
axes.set_yscale('log', basey=4, nonposy='clip')
plt.figure(figsize=(1, 1))
plt.savefig('a.png', frameon=True)
plt.gcf().savefig('a.png', frameon=True)
show(heights, texts, axes.get_facecolor(), axes.yaxis.get_transform().base, cm.get_cmap('jet')(0.),
     plt.subplot(111, axisbg='red').get_facecolor(), plt.figure().gca(projection='3d').name)
