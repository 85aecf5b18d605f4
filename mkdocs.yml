# make docs builds the manual in site/. scripts/manual.py adds the front page and the references.
site_name: SeqWalker
use_directory_urls: false
strict: true
hooks: [scripts/manual.py]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # It would be fetched from the internet.
  navigation_depth: 2
extra_css: [site.css]

markdown_extensions:
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., ros2_ws/src/seqwalker_client]
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            filters: ["!^_"]

nav:
  - Overview: index.md
  - Tutorial: tutorial.md
  - Using the robot:
      - console.md
      - instructions.md
      - routes.md
      - questions.md
      - keep-out.md
      - missions.md
  - Guides:
      - Your first robot: robot.md
      - install.md
      - sensors.md
      - localization.md
      - nav2.md
      - skills.md
      - extending.md
      - language-models.md
  - Reproducing the paper:
      - matterport.md
      - habitat.md
      - The dataset: dataset.md
      - training.md
      - evaluation.md
      - benchmark.md
      - ablation.md
  - Reference:
      - Commands and scenes: usage.md
      - settings.md
      - ros.md
      - interfaces.md
      - python.md
      - formats.md
      - Changes: CHANGELOG.md
  - Method and results:
      - architecture.md
      - grounded.md
      - driving.md
      - parser.md
      - The paper's policy: method.md
      - faults.md
      - results.md
      - performance.md
      - CONTRIBUTING.md
