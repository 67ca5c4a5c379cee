# `mkdocs serve` shows the manual, after `pip install -e '.[docs]'`. Paths in `nav` are from this
# folder, as docs/mkdocs_hooks.py gives the site the repository's layout.
site_name: seqlabel
site_description: Sequence labelling for Chinese and English
site_dir: build/site
strict: true
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
hooks: [docs/mkdocs_hooks.py]
watch: [README.md, README.zh.md, seqlabel]

theme:
  name: material
  font: false # the site fetches nothing
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}} # as on GitHub

plugins:
  - search: {separator: '[\s\u200b\-_.,:;()\[\]"=/]+'}
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Home:
      - README.md
      - 中文: README.zh.md
      - docs/models.md
  - Guides:
      - docs/guides/replace-jieba.md
      - docs/guides/chunk-documents.md
      - docs/guides/train-a-segmenter.md
      - docs/guides/radical-study.md
  - Topics:
      - Label text:
          - docs/words.md
          - docs/sentences.md
          - docs/passages.md
          - docs/pipeline.md
          - docs/tagging.md
          - docs/roles.md
          - docs/batches.md
          - docs/domain.md
          - docs/view.md
          - docs/terms.md
      - Use other libraries:
          - docs/jieba.md
          - docs/integrations.md
          - docs/crf.md
      - Train and evaluate:
          - docs/training.md
          - docs/corpora.md
          - docs/evaluating.md
          - docs/studies.md
          - docs/radicals.md
          - docs/vectors.md
          - docs/transformers.md
          - docs/texts.md
          - docs/scaling.md
  - Reference:
      - docs/reference/api.md
      - docs/reference/commands.md
      - docs/parts.md
      - docs/files.md
      - docs/platforms.md
      - docs/promises.md
      - docs/architecture.md
      - Credits and licences: resources/NOTICE.md
  - Benchmarks:
      - Method and corpora: docs/benchmarks/index.md
      - Words: docs/benchmarks/words.md
      - Sentences: docs/benchmarks/sentences.md
      - Tagging: docs/benchmarks/tagging.md
      - Whole texts: docs/benchmarks/texts.md
      - Radicals: docs/benchmarks/radicals.md
      - Pre-training: docs/benchmarks/vectors.md
      - Training: docs/benchmarks/training.md
      - docs/benchmarks/rebuilding.md
