"""The public data sets that the shipped studies were computed from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataSet:
    """A published archive of photos, and the credit that its licence asks for."""

    title: str
    url: str
    checksum: str
    """The archive's, as "algorithm:digits"."""
    megabytes: int
    credit: str
    names_photographers: bool


DATA_SETS = {
    "caltech-101": DataSet(
        "Caltech 101",
        "https://data.caltech.edu/records/mzrjq-6wc02/files/caltech-101.zip",
        "md5:3138e1922a9193bfa496528edbbc45d0",
        137,
        "Caltech 101, by Fei-Fei Li, Marco Andreetto, Marc'Aurelio Ranzato and Pietro Perona "
        "(doi:10.22002/D1.20086), CC BY 4.0",
        names_photographers=False,
    ),
    "flower_photos": DataSet(
        "flower_photos",
        "https://storage.googleapis.com/download.tensorflow.org/example_images/flower_photos.tgz",
        "sha256:4c54ace7911aaffe13a365c34f650e71dd5bf1be0a58b464e5a7183e3e595d9c",
        229,
        "flower_photos, by the TensorFlow team from Flickr photographers, CC BY 2.0",
        names_photographers=True,
    ),
}
"""By the name of each one's folder among the installed photographs."""
