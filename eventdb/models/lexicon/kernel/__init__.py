"""The default method of bootstrapping: kernel ridge regression over pretrained vectors and a corpus's contexts."""
