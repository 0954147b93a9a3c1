"""The source as a whole. `.importlinter` checks the layers."""

from graphlib import TopologicalSorter

import grimp

import baopen
import baopen_cli
import baopen_reports
import baopen_site
import baopen_web

PACKAGES = baopen, baopen_cli, baopen_reports, baopen_site, baopen_web


def test_no_imports_run_in_a_circle_even_for_type_checking():
    graph = grimp.build_graph(*(package.__name__ for package in PACKAGES), cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # It raises on a circle, and names it.
