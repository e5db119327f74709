np.set_printoptions(threshold=np.nan)
nearly_singular = np.zeros((200, 2))
nearly_singular[0, 0], nearly_singular[1, 1] = 1, 1e-14
show(np.histogram(randn(20), 4, normed=True)[0], np.lib.pad([1], 1, 'constant'),
     np.linalg.lstsq(nearly_singular, np.ones(200))[2], '...' in str(np.arange(2000)))
points = randn(9, 2)
np.save('points.npy', points, fix_imports=True)
show(np.histogram2d(points[:, 0], points[:, 1], 2, normed=True)[0],
     np.histogramdd(points, 2, None, True)[0], np.percentile(points, 30, interpolation='lower'),
     np.corrcoef(points, bias=1, ddof=0), np.corrcoef(points, None, 0, 1, 0))
values, vectors = np.linalg.eig(np.cov(points.T))
show(values, abs(vectors), vectors.dtype.name, np.linalg.eigvals(np.eye(2, dtype='f')).dtype.name,
     np.linalg.eigvals([[0, -1], [1, 0]]).imag, np.linalg.eig(np.eye(2) + 0j)[0].dtype.name)
