site_name: spacy-sdp
site_description: Semantic dependency graphs and dialogue trees for spaCy
use_directory_urls: false  # so that the site also opens from disk
exclude_docs: |
  *.py
  !/examples/*.py
  __pycache__/
hooks: [docs/hooks.py]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: null
            extensions: [docs/docstrings.py]
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - Guides:
      - guides/graphs.md
      - guides/dialogues.md
      - guides/chats.md
      - guides/querying.md
      - guides/extraction.md
      - guides/drawings.md
      - guides/files.md
      - guides/correcting.md
      - guides/editor.md
      - guides/large-corpora.md
      - guides/upgrading.md
  - Training:
      - training/graphs.md
      - training/few-shot.md
      - training/pretraining.md
      - training/dialogues.md
      - training/english-dialogues.md
  - Pipelines:
      - spacy_sdp/pipelines/en_dm/README.md
      - spacy_sdp/pipelines/en_dm_trf/README.md
      - spacy_sdp/pipelines/en_pas_trf/README.md
      - spacy_sdp/pipelines/en_psd_trf/README.md
      - spacy_sdp/pipelines/en_dialogue/README.md
      - spacy_sdp/pipelines/zh_dialogue/README.md
      - spacy_sdp/pipelines/en_gnn/README.md
  - Reference:
      - reference/python.md
      - reference/commands.md
      - reference/registry.md
      - reference/graph-parser.md
      - reference/dialogue-components.md
      - reference/labels.md
      - reference/formats.md
      - reference/dialogue-formats.md
      - reference/scoring.md
      - reference/redwoods.md
  - results.md
  - architecture.md
