title: Learning Theory, Derived and Checked
author: The replearn authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", _build, assignments, benchmarks, docs, lab, tests]

execute:
  # tools/site/running.py executes the chapters, several at a time, and Sphinx gets the
  # results. myst-nb runs them one by one, and its cache overlooks the library.
  execute_notebooks: "off"
  stderr_output: error

bibtex_bibfiles:
  - chapters/references/general.bib
  - chapters/references/toolbox.bib
  - chapters/references/foundations.bib
  - chapters/references/encoders.bib
  - chapters/references/loglinear.bib
  - chapters/references/neighbours.bib
  - chapters/references/blocks.bib
  - chapters/references/margin.bib
  - chapters/references/online.bib
  - chapters/references/forecasters.bib
  - chapters/references/data.bib
  - chapters/references/contrastive.bib

parse:
  myst_enable_extensions: [amsmath, attrs_inline, colon_fence, dollarmath]

html:
  home_page_in_navbar: true

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx_proof
    - sphinx_exercise
    - sphinx-mathjax-offline
  local_extensions:
    tools.site.extension: .
  config:
    add_module_names: false
    autodoc_member_order: bysource
    autodoc_typehints: none  # The docstrings give the types, in words.
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    napoleon_use_param: false
    napoleon_use_rtype: false
    autodoc_default_options:
      exclude-members: set_fit_request, set_score_request
    autodoc_inherit_docstrings: false
    toc_object_entries: false
    # One counter for all statements, so that each is easy to find.
    prf_realtyp_to_countertyp:
      algorithm: theorem
      corollary: theorem
      definition: theorem
      lemma: theorem
      proposition: theorem
      remark: theorem
    latex_use_xindy: false
    latex_domain_indices: false
    latex_additional_files: [chapters/_static/print.sty]
    latex_elements:
      papersize: a4paper
      extraclassoptions: openany,oneside
      fncychap: ""
      makeindex: ""
      printindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      figure_align: H
      preamble: \usepackage{print}
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    bibtex_reference_style: author_year
    html_static_path: [chapters/_static]
    html_css_files: [book.css, chains.css, figures.css, folds.css, ledger.css, widths.css]
    html_js_files: [figures.js, folds.js, ledger.js, widths.js]
    html_theme_options:
      navbar_persistent: []
