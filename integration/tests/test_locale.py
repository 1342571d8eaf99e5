"""loc and the locale table, over XLIFF files."""


def xliff(languages, *units):
    return f'<xliff version="1.2">\n<file {languages}><body>\n' + "\n".join(units) + "</body></file></xliff>"


FILES = {
    "loc/de.xlf": "\ufeff"
    + xliff(
        'source-language="en" target-language="de"',
        '<trans-unit id="1" resname="wins"><source>Wins: <x id="0"/></source>',
        '<target state="final"><x id="0"/> Siege</target></trans-unit>',
        '<trans-unit id="quit"><source>Quit</source><target state="new">Ende</target></trans-unit>',
        '<trans-unit id="yes"><source>Yes</source><target>Ja</target></trans-unit>',
    ),
    "loc/fr.xlf": xliff('source-language="en" target-language="fr"', '<trans-unit id="a"/>', '<trans-unit id="a"/>'),
    "loc/it.xlf": xliff('source-language="es" target-language="it"'),
    "loc/old/nl.xlf": xliff('source-language="en" target-language="nl"'),
    "assets/menu.oui": "[Label l]\ntext = @yes",
}


def test_translation(desk):
    run = desk.suite(
        """
test("languages", function(t)
  t.eq({ locale.get(), locale.getSource(), locale.list() }, { "de", "en", { "de", "en" } })
  t.eq({ loc("wins", "3"), loc("wins", 3, "4"), loc("quit"), loc("other") },
       { "3 Siege", "%%0%% Siege", "Quit", "other" })
  local gui = GuiManager(GuiFactory(), "gui_default", "OrkigeProject")
  GuiFactory():loadLayout("menu.oui")
  t.eq({ locale.set("fr"), locale.set("en"), loc("wins", "%%0%%") }, { false, true, "Wins: %%0%%" })
  t.eq({ t.text("l"), t.text(gui:showAlert("@quit", "", "") .. ".title") }, { "Ja", "Quit" })
end)
""",
        "--language",
        "de",
        files=FILES,
        settings={"localisation": "loc"},
    )
    run.assert_passed(1)
    assert any("loc/fr.xlf:4: the key 'a' is repeated" in warning for warning in run.warnings)
    assert any("loc/it.xlf:2: its source language is 'es'" in warning for warning in run.warnings)


def test_a_project_without_translations(desk):
    run = desk.suite('test("keys", function(t) t.eq({ loc("a"), locale.list() }, { "a", {} }) end)')
    run.assert_passed(1)
    assert not run.warnings
