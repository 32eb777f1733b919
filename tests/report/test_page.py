import subprocess
import sys

import jinja2

from formbook.report import page


def test_writing_a_page_does_not_load_plotlys_figures():
    code = (
        "import sys, formbook.report.match_page, formbook.report.draft_page;"
        "sys.exit('plotly.basedatatypes' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_compiled_templates_follow_their_source_and_need_no_folder(tmp_path):
    def rendered(source, folder):
        loader, kept = jinja2.DictLoader({"it": source}), page._CompiledTemplates(str(folder))
        return jinja2.Environment(loader=loader, bytecode_cache=kept).get_template("it").render()

    assert [rendered(it, tmp_path) for it in ("{{ 1 }}", "{{ 1 }}", "{{ 2 }}")] == ["1", "1", "2"]
    assert len([*tmp_path.iterdir()]) == 1
    assert rendered("{{ 3 }}", tmp_path / "absent") == "3"
