from setuptools import find_packages, setup

# configs/ stays at the top of the repository, and is installed inside the package.
setup(
    packages=[*find_packages(include=["spacy_sdp*"]), "spacy_sdp.configs"],
    package_dir={"spacy_sdp.configs": "configs"},
)
