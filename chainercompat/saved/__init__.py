"""The npz, HDF5 and pickle files that Chainer v1 wrote."""
