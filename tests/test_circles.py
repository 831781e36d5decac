"""No module leads back to itself, counting the imports inside functions and those for types."""

import grimp

#: `.suggest()` and `.plot()`, and a name in `uses=`, import upward, when they are called.
LAZY = [
    ("checking.using", "papers"),
    ("results.verdict", "questions.repairs"),
    ("results.verdict", "report.pictures.plots"),
    ("entries.bound", "report.pictures.plots"),
]
#: Signs, normal forms and definedness need each other.
RECURSIVE = "boundcheck.kernel.evident."


def test_there_is_no_import_circle():
    graph = grimp.build_graph("boundcheck", cache_dir=None)
    for importer, imported in LAZY:
        graph.remove_import(importer=f"boundcheck.{importer}", imported=f"boundcheck.{imported}")
    in_circles = [
        f"{importer} -> {imported}"
        for importer in sorted(graph.modules)
        for imported in sorted(graph.find_modules_directly_imported_by(importer) - {importer})
        if not (importer.startswith(RECURSIVE) and imported.startswith(RECURSIVE)) and graph.chain_exists(imported, importer)
    ]
    assert in_circles == []
