title: "spacy-sdp: train a semantic graph parser"
description: >
  Run `python -m spacy project run all`. Set variables after the project's folder, as in
  `python -m spacy project run all . --vars.corpus ewt --vars.gpu_id 0`. See docs/training.md.

vars:
  # redwoods, redwoods-all, ldc-dm, ldc-pas, ldc-psd, trial-dm, trial-pas, trial-psd, ewt, semeval16
  corpus: "redwoods"
  # A file in configs/: default, paper, dyngl, cnn or transformer
  config: "default"
  gpu_id: -1
  # A folder with copies of the corpora, to use instead of downloading them
  source: ""
  # Changes to the parser's config, such as "paths.vectors=en_core_web_md system.seed=1"
  overrides: ""

directories: ["assets", "corpus", "training", "metrics", "packages"]

workflows:
  all: [fetch, convert, train, evaluate, package]
  en-dm: [en-dm-corpus, en-dm-parser, en-dm-senter, en-dm-bundle, en-dm-evaluate]

commands:
  - name: fetch
    help: "Put the corpus in assets/, from its pinned commit or from the source folder"
    script:
      - "python -m scripts fetch ${vars.corpus} '--source=${vars.source}'"
    outputs: ["assets"]

  - name: convert
    help: "Split the corpus and convert it to .spacy files"
    script:
      - "python -m scripts convert ${vars.corpus}"
    deps: ["assets"]
    outputs: ["corpus/${vars.corpus}"]

  - name: train
    help: "Train a pipeline"
    script:
      - "python -m scripts train ${vars.corpus} configs/${vars.config}.cfg training/${vars.corpus}-${vars.config} --gpu-id ${vars.gpu_id} '--overrides=${vars.overrides}'"
    deps: ["corpus/${vars.corpus}", "configs/${vars.config}.cfg"]
    outputs: ["training/${vars.corpus}-${vars.config}/model-best"]

  - name: evaluate
    help: "Score the pipeline on the test sets"
    script:
      - "python -m scripts evaluate ${vars.corpus} training/${vars.corpus}-${vars.config}/model-best metrics/${vars.corpus}-${vars.config}.json --gpu-id ${vars.gpu_id}"
    deps: ["corpus/${vars.corpus}", "training/${vars.corpus}-${vars.config}/model-best"]
    outputs: ["metrics/${vars.corpus}-${vars.config}.json"]

  - name: package
    help: "Build a wheel of the pipeline"
    script:
      - "python -m scripts package training/${vars.corpus}-${vars.config}/model-best packages/${vars.corpus}-${vars.config} ${vars.corpus}-${vars.config}"
    deps: ["training/${vars.corpus}-${vars.config}/model-best"]
    outputs: ["packages/${vars.corpus}-${vars.config}"]

  - name: en-dm-corpus
    help: "Fetch and convert the Redwoods profiles of all genres"
    script:
      - "python -m scripts fetch redwoods-all '--source=${vars.source}'"
      - "python -m scripts convert redwoods-all"
    deps: ["scripts/corpora.py"]
    outputs: ["corpus/redwoods-all"]

  - name: en-dm-parser
    help: "Train en_dm's parser, with word vectors from en_core_web_md"
    script:
      - "python -m scripts train redwoods-all configs/en_dm.cfg training/en_dm-parser --gpu-id ${vars.gpu_id} '--overrides=${vars.overrides}'"
    deps: ["corpus/redwoods-all", "configs/en_dm.cfg"]
    outputs: ["training/en_dm-parser/model-best"]

  - name: en-dm-senter
    help: "Train en_dm's sentence splitter"
    script:
      - "python -m spacy train configs/en_dm_senter.cfg --output training/en_dm-senter --paths.train corpus/redwoods-all/train.spacy --paths.dev corpus/redwoods-all/dev.spacy --gpu-id ${vars.gpu_id}"
    deps: ["corpus/redwoods-all", "configs/en_dm_senter.cfg"]
    outputs: ["training/en_dm-senter/model-best"]

  - name: en-dm-bundle
    help: "Assemble en_dm inside the package"
    script:
      - "python -m scripts bundle training/en_dm-parser/model-best training/en_dm-senter/model-best spacy_sdp/pipelines/en_dm"
    deps: ["training/en_dm-parser/model-best", "training/en_dm-senter/model-best"]
    outputs: ["spacy_sdp/pipelines/en_dm"]

  - name: en-dm-evaluate
    help: "Score en_dm on each genre, with gold tokens and from raw text"
    script:
      - "python -m scripts evaluate redwoods-all spacy_sdp/pipelines/en_dm metrics/en_dm.json --gpu-id ${vars.gpu_id}"
    deps: ["corpus/redwoods-all", "spacy_sdp/pipelines/en_dm"]
    outputs: ["metrics/en_dm.json"]
