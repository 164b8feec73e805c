title: "spacy-sdp: train semantic graph parsers and dialogue parsers"
description: >
  Run `python -m spacy project run all`. Set variables after the project's folder, as in
  `python -m spacy project run all . --vars.corpus ewt --vars.gpu_id 0`. Write paths with
  forward slashes, on Windows too. `python -m spacy_sdp` is the `spacy-sdp` command. The guides
  are in docs/training/.

vars:
  # redwoods, redwoods-all, ldc-dm, ldc-pas, ldc-psd, trial-dm, trial-pas, trial-psd, ewt, semeval16,
  # or your own file or folder in assets/
  corpus: "redwoods"
  # A file in configs/: default, paper, dyngl, cnn or transformer
  config: "default"
  gpu_id: -1
  # A folder with copies of the corpora, to use instead of downloading them
  source: ""
  # Changes to the parser's config, such as "paths.vectors=en_core_web_md system.seed=1"
  overrides: ""
  # For en-dm: how long the narrow parser learns from the wide one
  distil_steps: 28000
  # For en-dm-student and en-formalisms: how long each parser learns
  student_steps: 28000
  formalism_steps: 300
  # For facts, the pipeline to score; for fine-tune, the base
  pipeline: "en_dm"

  # For dialogues. A file in configs/dialogue/: small, transformer or paper
  dialogue_config: "small"
  # 0 to 3, or for dialogue-learned all. Unused if the paper's test set is in assets/.
  fold: 0
  # The treebank's longer sentences are left out
  max_length: 20
  # The paper's settings: the number of annotated dialogues; syntactic or transformed;
  # lexicon or masked-lm; none, single-view or multi-view
  shots: 0
  treebank: "transformed"
  signals: "lexicon"
  selection: "none"
  # The config of a parser that labels the unlabelled chats for dialogue-learned, such as transformer
  teacher: ""

  # For en-conversations: 0 leaves out the sources that don't allow commercial use
  noncommercial: 1
  # For en-conversations and zh-conversations: how many times as long each stage trains
  scale: 1.0

  # For en-dialogue: minilm, or on a GPU roberta
  encoder: "minilm"
  # For edus: gum or gcdt
  edu_corpus: "gum"

  # For few-shot; see docs/training/few-shot.md. Your own graphs, development graphs and raw text, if any
  gold: ""
  dev: ""
  raw: ""
  # Sentences to train on, or a share such as 10%. By default 339, or all of your own.
  size: ""
  # The pipeline that gives tags and trees, or stanza:LANG
  syntax: "en_core_web_trf"
  # The pipeline that has the word vectors, if any
  vectors: "en_core_web_md"
  # Epochs of contrastive pre-training on the raw text
  pretrain_epochs: 0
  # Pre-trained weights: a name, a folder, none, or auto for en_gnn where it fits
  pretrained: "auto"

directories: ["assets", "corpus", "training", "metrics", "packages"]

workflows:
  all: [fetch, convert, train, evaluate, package]
  en-dm: [en-dm-corpus, en-dm-parser, en-dm-distil, en-dm-senter, en-dm-bundle, en-dm-evaluate]
  en-dm-trf: [en-dm-corpus, en-dm-trf-corpus, en-dm-trf-train, en-dm-trf-bundle, en-dm-trf-evaluate]
  en-dm-student: [en-dm-corpus, en-dm-text, en-dm-teach, en-dm-evaluate]
  facts: [facts-evaluate]
  en-formalisms: [en-pas-trf, en-psd-trf]
  dialogue: [dialogue-corpus, dialogue-learned]
  dialogue-rules: [dialogue-corpus, dialogue-paper]
  en-conversations: [en-conversations-bundle, en-conversations-evaluate]
  zh-conversations: [dialogue-corpus, zh-conversations-bundle, zh-conversations-evaluate]
  zh-folds: [dialogue-corpus, zh-conversations-folds]
  zh-dialogue: [dialogue-corpus, zh-dialogue-bundle]
  en-dialogue: [gum-corpus, en-dialogue-train, en-dialogue-evaluate]
  edus: [edus-corpus, edus-train, edus-evaluate]
  few-shot: [few-shot-corpus, few-shot-train]
  en-gnn: [en-gnn-text, en-gnn-pretrain, en-gnn-bundle]

commands:
  - name: fetch
    help: "Put the corpus in assets/, from its pinned commit or from the source folder"
    script:
      - python -m spacy_sdp workflow fetch ${vars.corpus} --source "${vars.source}"
    outputs: ["assets"]

  - name: convert
    help: "Split the corpus and convert it to .spacy files"
    script:
      - python -m spacy_sdp workflow convert ${vars.corpus}
    deps: ["assets"]
    outputs: ["corpus/${vars.corpus}"]

  - name: train
    help: "Train a pipeline"
    script:
      - python -m spacy_sdp config configs/${vars.config}.cfg --corpus ${vars.corpus} -o training/${vars.corpus}-${vars.config}/config.cfg paths.train=corpus/${vars.corpus}/train.spacy paths.dev=corpus/${vars.corpus}/dev.spacy ${vars.overrides}
      - python -m spacy train training/${vars.corpus}-${vars.config}/config.cfg --output training/${vars.corpus}-${vars.config} --gpu-id ${vars.gpu_id}
    deps: ["corpus/${vars.corpus}", "configs/${vars.config}.cfg"]
    outputs: ["training/${vars.corpus}-${vars.config}/model-best"]

  - name: evaluate
    help: "Score the pipeline on the development set, and on each test set with gold tokens and from raw text"
    script:
      - python -m spacy evaluate training/${vars.corpus}-${vars.config}/model-best corpus/${vars.corpus}/dev.spacy --output metrics/${vars.corpus}-${vars.config}-dev.json --gpu-id ${vars.gpu_id}
      - python -m spacy_sdp workflow evaluate ${vars.corpus} training/${vars.corpus}-${vars.config}/model-best metrics/${vars.corpus}-${vars.config}.json --gpu-id ${vars.gpu_id}
    deps: ["corpus/${vars.corpus}", "training/${vars.corpus}-${vars.config}/model-best"]
    outputs: ["metrics/${vars.corpus}-${vars.config}-dev.json", "metrics/${vars.corpus}-${vars.config}.json"]

  - name: package
    help: "Build a wheel of the pipeline"
    script:
      - python -m spacy_sdp workflow package-meta training/${vars.corpus}-${vars.config}/model-best ${vars.corpus}-${vars.config} packages/${vars.corpus}-${vars.config}/meta.json
      - python -m spacy package training/${vars.corpus}-${vars.config}/model-best packages/${vars.corpus}-${vars.config} --meta-path packages/${vars.corpus}-${vars.config}/meta.json --build wheel --force
    deps: ["training/${vars.corpus}-${vars.config}/model-best"]
    outputs: ["packages/${vars.corpus}-${vars.config}"]

  - name: en-dm-corpus
    help: "Fetch and convert the Redwoods profiles of all genres"
    script:
      - python -m spacy_sdp workflow fetch redwoods-all --source "${vars.source}"
      - python -m spacy_sdp workflow convert redwoods-all
    outputs: ["corpus/redwoods-all"]

  - name: en-dm-parser
    help: "Train a wide parser to teach en_dm's, with word vectors from en_core_web_md"
    script:
      - python -m spacy_sdp config configs/en_dm.cfg --corpus redwoods-all -o training/en_dm-parser/config.cfg paths.train=corpus/redwoods-all/train.spacy paths.dev=corpus/redwoods-all/dev.spacy ${vars.overrides}
      - python -m spacy train training/en_dm-parser/config.cfg --output training/en_dm-parser --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all", "configs/en_dm.cfg"]
    outputs: ["training/en_dm-parser/model-best"]

  - name: en-dm-distil
    help: "Narrow it to en_dm's width, and have the copy learn from it"
    script:
      - python -m spacy_sdp workflow distil redwoods-all training/en_dm-parser/model-best training/en_dm-student --steps ${vars.distil_steps} --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all", "training/en_dm-parser/model-best"]
    outputs: ["training/en_dm-student"]

  - name: en-dm-senter
    help: "Train en_dm's sentence splitter"
    script:
      - python -m spacy train configs/en_dm_senter.cfg --output training/en_dm-senter --paths.train corpus/redwoods-all/train.spacy --paths.dev corpus/redwoods-all/dev.spacy --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all", "configs/en_dm_senter.cfg"]
    outputs: ["training/en_dm-senter/model-best"]

  - name: en-dm-bundle
    help: "Assemble en_dm inside the package"
    script:
      - python -m spacy_sdp workflow bundle training/en_dm-student training/en_dm-senter/model-best spacy_sdp/pipelines/en_dm
    deps: ["training/en_dm-student", "training/en_dm-senter/model-best"]
    outputs: ["spacy_sdp/pipelines/en_dm"]

  - name: en-dm-evaluate
    help: "Score en_dm on each genre, with gold tokens and from raw text"
    script:
      - python -m spacy_sdp workflow evaluate redwoods-all spacy_sdp/pipelines/en_dm metrics/en_dm.json --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all", "spacy_sdp/pipelines/en_dm"]
    outputs: ["metrics/en_dm.json"]

  - name: en-dm-trf-corpus
    help: "Run en_core_web_trf over the gold sentences, and keep its tags, trees and states"
    script:
      - python -m spacy_sdp workflow english prepare redwoods-all corpus/en_dm_trf --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all"]
    outputs: ["corpus/en_dm_trf"]

  - name: en-dm-trf-train
    help: "Train en_dm_trf's parser on them"
    script:
      - python -m spacy_sdp config configs/en_dm_trf.cfg -o training/en_dm_trf/config.cfg paths.train=corpus/en_dm_trf/train paths.dev=corpus/en_dm_trf/dev ${vars.overrides}
      - python -m spacy train training/en_dm_trf/config.cfg --output training/en_dm_trf --gpu-id ${vars.gpu_id}
    deps: ["corpus/en_dm_trf", "configs/en_dm_trf.cfg"]
    outputs: ["training/en_dm_trf/model-best"]

  - name: en-dm-trf-bundle
    help: "Put that parser inside the package"
    script:
      - python -m spacy_sdp workflow english bundle training/en_dm_trf/model-best spacy_sdp/pipelines/en_dm_trf
    deps: ["training/en_dm_trf/model-best"]
    outputs: ["spacy_sdp/pipelines/en_dm_trf"]

  - name: en-dm-trf-evaluate
    help: "Score en_dm_trf on each genre, with gold tokens and from raw text"
    script:
      - python -m spacy_sdp workflow evaluate redwoods-all spacy_sdp/pipelines/en_dm_trf metrics/en_dm_trf.json --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all", "spacy_sdp/pipelines/en_dm_trf"]
    outputs: ["metrics/en_dm_trf.json"]

  - name: en-dm-text
    help: "Run en_core_web_trf over raw sentences of many genres"
    script:
      - python -m spacy_sdp workflow english prepare-text corpus/en_dm_text --source "${vars.source}" --gpu-id ${vars.gpu_id}
    outputs: ["corpus/en_dm_text"]

  - name: en-dm-teach
    help: "Have the bundled en_dm learn from en_dm_trf, and put the result in its place"
    script:
      - python -m spacy_sdp workflow english teach spacy_sdp/pipelines/en_dm_trf en_dm corpus/redwoods-all corpus/en_dm_text training/en_dm-taught --steps ${vars.student_steps} --gpu-id ${vars.gpu_id}
      - python -m spacy_sdp workflow bundle training/en_dm-taught spacy_sdp/pipelines/en_dm spacy_sdp/pipelines/en_dm
    deps: ["corpus/redwoods-all", "corpus/en_dm_text", "spacy_sdp/pipelines/en_dm_trf"]
    outputs: ["training/en_dm-taught"]

  - name: en-pas-trf
    help: "Teach en_dm_trf's parser PAS from the trial data, cross-validate it, and put it inside the package"
    script:
      - python -m spacy_sdp workflow fetch trial-pas --source "${vars.source}"
      - python -m spacy_sdp workflow english adapt pas spacy_sdp/pipelines/en_dm_trf training/en_pas_trf metrics/en_pas_trf.json --steps ${vars.formalism_steps} --gpu-id ${vars.gpu_id}
      - python -m spacy_sdp workflow english bundle training/en_pas_trf spacy_sdp/pipelines/en_pas_trf
    deps: ["spacy_sdp/pipelines/en_dm_trf"]
    outputs: ["spacy_sdp/pipelines/en_pas_trf", "metrics/en_pas_trf.json"]

  - name: en-psd-trf
    help: "Teach en_dm_trf's parser PSD from the trial data, cross-validate it, and put it inside the package"
    script:
      - python -m spacy_sdp workflow fetch trial-psd --source "${vars.source}"
      - python -m spacy_sdp workflow english adapt psd spacy_sdp/pipelines/en_dm_trf training/en_psd_trf metrics/en_psd_trf.json --steps ${vars.formalism_steps} --gpu-id ${vars.gpu_id}
      - python -m spacy_sdp workflow english bundle training/en_psd_trf spacy_sdp/pipelines/en_psd_trf
    deps: ["spacy_sdp/pipelines/en_dm_trf"]
    outputs: ["spacy_sdp/pipelines/en_psd_trf", "metrics/en_psd_trf.json"]

  - name: facts-evaluate
    help: "Score a pipeline's facts on the development sets of CaRB and BenchIE"
    script:
      - python -m spacy_sdp workflow facts evaluate ${vars.pipeline} metrics/facts-${vars.pipeline}.json --source "${vars.source}" --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: facts-fit
    help: "Fit the weights of a fact's score to en_dm, and put them inside the package"
    script:
      - python -m spacy_sdp workflow facts fit en_dm corpus/redwoods-all/dev.spacy spacy_sdp/training/fact_labels.txt spacy_sdp/training/fact_labels_blind.txt spacy_sdp/graphs/facts/weights.json --source "${vars.source}" --gpu-id ${vars.gpu_id}
    deps: ["corpus/redwoods-all", "spacy_sdp/pipelines/en_dm", "spacy_sdp/training/fact_labels.txt", "spacy_sdp/training/fact_labels_blind.txt"]
    outputs: ["spacy_sdp/graphs/facts/weights.json"]

  - name: fine-tune
    help: "Go on from the pipeline in `pipeline` with your corrections in `gold`, and compare the two"
    script:
      - python -m spacy_sdp workflow fine-tune training/fine-tuned --base "${vars.pipeline}" --gold "${vars.gold}" --dev "${vars.dev}" --raw "${vars.raw}" --gpu-id ${vars.gpu_id} ${vars.overrides}
    outputs: ["training/fine-tuned"]
    no_skip: true

  - name: dialogue-corpus
    help: "Fetch and split CDDT, CODT and the unlabelled chats"
    script:
      - python -m spacy_sdp workflow dialogue corpus --source "${vars.source}" --max-length ${vars.max_length}
    outputs: ["assets/cddt", "assets/codt", "assets/csds", "corpus/dialogue"]

  - name: dialogue-learned
    help: "Train and score the end-to-end dialogue pipeline"
    script:
      - python -m spacy_sdp workflow dialogue learned ${vars.dialogue_config} --fold ${vars.fold} --teacher=${vars.teacher} --gpu-id ${vars.gpu_id} ${vars.overrides}
    deps: ["corpus/dialogue", "configs/dialogue"]
    outputs: ["training/dialogue/learned", "metrics/dialogue/learned"]

  - name: dialogue-paper
    help: "Train and score one of the paper's zero-shot or k-shot settings"
    script:
      - python -m spacy_sdp workflow dialogue paper ${vars.dialogue_config} --fold ${vars.fold} --shots ${vars.shots} --treebank ${vars.treebank} --signals ${vars.signals} --selection ${vars.selection} --gpu-id ${vars.gpu_id} ${vars.overrides}
    deps: ["corpus/dialogue", "configs/dialogue"]
    outputs: ["training/dialogue/paper", "metrics/dialogue/paper"]

  - name: en-conversations-bundle
    help: "Train en_dialogue and its teacher, and put it inside the package"
    script:
      - python -m spacy_sdp workflow conversations english spacy_sdp/pipelines/en_dialogue --source "${vars.source}" --noncommercial ${vars.noncommercial} --scale ${vars.scale} --gpu-id ${vars.gpu_id}
    deps: ["assets/written-chats", "configs/conversations/en.cfg"]
    outputs: ["spacy_sdp/pipelines/en_dialogue"]

  - name: en-conversations-evaluate
    help: "Score its links on the development sets, and its trees on GUM's test set"
    script:
      - python -m spacy_sdp workflow conversations evaluate spacy_sdp/pipelines/en_dialogue metrics/en_dialogue.json --gpu-id ${vars.gpu_id}
    deps: ["spacy_sdp/pipelines/en_dialogue"]
    outputs: ["metrics/en_dialogue.json"]

  - name: zh-conversations-bundle
    help: "Train zh_dialogue and its teachers, and put it inside the package"
    script:
      - python -m spacy_sdp workflow conversations chinese spacy_sdp/pipelines/zh_dialogue --source "${vars.source}" --scale ${vars.scale} --gpu-id ${vars.gpu_id}
    deps: ["assets/written-chats", "corpus/dialogue", "configs/conversations/zh.cfg"]
    outputs: ["spacy_sdp/pipelines/zh_dialogue"]

  - name: zh-conversations-evaluate
    help: "Score its links on the development sets"
    script:
      - python -m spacy_sdp workflow conversations evaluate spacy_sdp/pipelines/zh_dialogue metrics/zh_dialogue.json --gpu-id ${vars.gpu_id}
    deps: ["spacy_sdp/pipelines/zh_dialogue"]
    outputs: ["metrics/zh_dialogue.json"]

  - name: zh-conversations-folds
    help: "Score zh_dialogue's recipe on CDDT by cross-validation"
    script:
      - python -m spacy_sdp workflow conversations folds metrics/zh_dialogue-folds.json --source "${vars.source}" --scale ${vars.scale} --gpu-id ${vars.gpu_id}
    deps: ["assets/written-chats", "corpus/dialogue", "configs/conversations/zh.cfg"]
    outputs: ["metrics/zh_dialogue-folds.json"]

  - name: zh-dialogue-bundle
    help: "Train version 1 of zh_dialogue and its teachers, with word vectors from zh_core_web_md, and put it inside the package"
    script:
      - python -m spacy_sdp workflow dialogue release spacy_sdp/pipelines/zh_dialogue --gpu-id ${vars.gpu_id} paths.vectors=zh_core_web_md edus:paths.vectors=zh_core_web_md ${vars.overrides}
    deps: ["corpus/dialogue", "configs/dialogue"]
    outputs: ["spacy_sdp/pipelines/zh_dialogue"]

  - name: gum-corpus
    help: "Fetch GUM, and join its syntax and its discourse dependencies"
    script:
      - python -m spacy_sdp workflow rst corpus gum --source "${vars.source}"
    outputs: ["corpus/gum"]

  - name: en-dialogue-train
    help: "Train a complete pipeline for English dialogues"
    script:
      - python -m spacy_sdp config configs/rst/en-dialogue.cfg --with rst/encoders/${vars.encoder} -o training/en-dialogue/parser/config.cfg paths.train=corpus/gum/train.conllu paths.dev=corpus/gum/dev.conllu ${vars.overrides}
      - python -m spacy train training/en-dialogue/parser/config.cfg --output training/en-dialogue/parser --gpu-id ${vars.gpu_id}
      - python -m spacy_sdp workflow rst finish training/en-dialogue/parser/model-best training/en-dialogue/model-best --add-senter
    deps: ["corpus/gum", "configs/rst/en-dialogue.cfg", "configs/rst/encoders"]
    outputs: ["training/en-dialogue/model-best"]

  - name: en-dialogue-evaluate
    help: "Score it on GUM's test set, beside simple rules"
    script:
      - python -m spacy_sdp workflow rst evaluate gum training/en-dialogue/model-best metrics/en-dialogue.json --gpu-id ${vars.gpu_id}
    deps: ["corpus/gum", "training/en-dialogue/model-best"]
    outputs: ["metrics/en-dialogue.json"]

  - name: edus-corpus
    help: "Fetch and convert GUM or GCDT"
    script:
      - python -m spacy_sdp workflow rst corpus ${vars.edu_corpus} --source "${vars.source}"
    outputs: ["corpus/${vars.edu_corpus}"]

  - name: edus-train
    help: "Train the EDU segmenter alone"
    script:
      - python -m spacy_sdp config rst/edus-{lang} --corpus ${vars.edu_corpus} -o training/edus-${vars.edu_corpus}/segmenter/config.cfg paths.train=corpus/${vars.edu_corpus}/train-sentences.conllu paths.dev=corpus/${vars.edu_corpus}/dev.conllu ${vars.overrides}
      - python -m spacy train training/edus-${vars.edu_corpus}/segmenter/config.cfg --output training/edus-${vars.edu_corpus}/segmenter --gpu-id ${vars.gpu_id}
      - python -m spacy_sdp workflow rst finish training/edus-${vars.edu_corpus}/segmenter/model-best training/edus-${vars.edu_corpus}/model-best
    deps: ["corpus/${vars.edu_corpus}", "configs/rst"]
    outputs: ["training/edus-${vars.edu_corpus}/model-best"]

  - name: edus-evaluate
    help: "Score it on the test set, beside the punctuation rule"
    script:
      - python -m spacy_sdp workflow rst evaluate ${vars.edu_corpus} training/edus-${vars.edu_corpus}/model-best metrics/edus-${vars.edu_corpus}.json --gpu-id ${vars.gpu_id}
    deps: ["corpus/${vars.edu_corpus}", "training/edus-${vars.edu_corpus}/model-best"]
    outputs: ["metrics/edus-${vars.edu_corpus}.json"]

  - name: few-shot-corpus
    help: "Fetch and convert the gold graphs and the raw text that aren't your own"
    script:
      - python -m spacy_sdp workflow few-shot corpus ${vars.corpus} --gold "${vars.gold}" --raw "${vars.raw}" --source "${vars.source}"
    outputs: ["corpus/${vars.corpus}", "corpus/few-shot/raw.txt"]

  - name: few-shot-train
    help: "Train a complete pipeline on a few hundred graphs and raw text"
    script:
      - python -m spacy_sdp workflow few-shot train ${vars.corpus} --gold "${vars.gold}" --dev "${vars.dev}" --raw "${vars.raw}" --size=${vars.size} --syntax "${vars.syntax}" --vectors "${vars.vectors}" --pretrain-epochs ${vars.pretrain_epochs} --pretrained "${vars.pretrained}" --source "${vars.source}" --gpu-id ${vars.gpu_id} ${vars.overrides}
    outputs: ["training/few-shot/model-best"]
    # Its inputs depend on the variables, so Weasel skips its parts one by one.
    no_skip: true

  - name: en-gnn-text
    help: "Mix Redwoods' training sentences with the prose in english-text/"
    script:
      - python -m spacy_sdp workflow en-gnn text corpus/en_gnn.txt --source "${vars.source}"
    outputs: ["corpus/en_gnn.txt"]

  - name: en-gnn-pretrain
    help: "Pre-train one encoder and five networks, from en_core_web_md's trees to en_core_web_trf's"
    script:
      - python -m spacy_sdp pretrain configs/methods/best.cfg corpus/en_gnn.txt training/en_gnn --with configs/methods/en_gnn.cfg --syntax en_core_web_md --teacher en_core_web_trf --limit 85000 --gpu-id ${vars.gpu_id}
    deps: ["corpus/en_gnn.txt", "configs/methods"]
    outputs: ["training/en_gnn/weights.bin"]

  - name: en-gnn-bundle
    help: "Put the weights inside the package"
    script:
      - python -m spacy_sdp workflow en-gnn bundle training/en_gnn spacy_sdp/pipelines/en_gnn
    deps: ["training/en_gnn/weights.bin"]
    outputs: ["spacy_sdp/pipelines/en_gnn/weights.bin"]
