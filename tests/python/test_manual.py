"""The manual's page runs in a real notebook, which shows what the page says."""

import importlib
import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parent.parent.parent / "docs" / "python.md"


# Jupyter's own libraries warn of each other.
@pytest.mark.filterwarnings("ignore")
def test_the_page_runs_in_a_notebook() -> None:
    nbformat, nbclient = map(importlib.import_module, ["nbformat", "nbclient"])
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in blocks])
    nbclient.NotebookClient(notebook, timeout=120).execute()

    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.outputs]
    pictures = [forms["image/svg+xml"] for forms in shown if "image/svg+xml" in forms]
    expected = ["Win rate", "Black to move", "Over: ", "Wins, draws and losses"]
    assert len(pictures) == len(expected)
    assert all(words in picture for words, picture in zip(expected, pictures))
    assert "<progress" in shown[0]["text/html"] and shown[0]["text/plain"] == "40/40 games"
