np.set_printoptions(threshold=np.nan)
nearly_singular = np.zeros((200, 2))
nearly_singular[0, 0], nearly_singular[1, 1] = 1, 1e-14
show(np.histogram(randn(20), 4, normed=True)[0], np.lib.pad([1], 1, 'constant'),
     np.linalg.lstsq(nearly_singular, np.ones(200))[2], '...' in str(np.arange(2000)))
