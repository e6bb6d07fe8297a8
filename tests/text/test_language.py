import pytest

from skillsearch.text.language import seems_foreign

ENGLISH = "You will plan the menu with our chef and order from suppliers that you have chosen."
OTHERS = {
    "de": "Wir suchen eine Köchin für die Kantine, die mit uns plant und bei der Ausgabe hilft.",
    "es": "Buscamos una persona con experiencia en la cocina y que ayude con los pedidos del día.",
    "fr": "Vous préparez les repas avec le chef et vous passez des commandes pour la semaine.",
    "nl": "Wij zoeken een kok voor het restaurant die met ons de menu's van de week maakt.",
    "pl": "Szukamy kucharza z doświadczeniem w kuchni i na sali oraz osoby dla zespołu w hotelu.",
    "pt": "Procuramos um cozinheiro com experiência em hotéis e que ajude na gestão da cozinha.",
    "ru": "Ищем разработчика с опытом работы на Python и знанием PostgreSQL в нашу команду.",
    "zh": "我们正在招聘一名厨师，负责制定每周菜单、采购食材并管理厨房的日常工作。",
}


@pytest.mark.parametrize(("language", "text"), OTHERS.items())
def test_another_language_is_foreign_to_an_english_index_only(language, text):
    assert seems_foreign(text, "en")
    assert not seems_foreign(text, language)


def test_english_is_foreign_to_other_indexes_only():
    assert seems_foreign(ENGLISH, "de")
    assert not seems_foreign(ENGLISH, "en")


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "Chef de partie",
        "厨师",
        "- Python\n- SQL\n- Excel\n- Stakeholder management\n" * 20,
        "Sites: Los Angeles, LA, DE, El Paso, Las Vegas, Des Moines, Rio de Janeiro",
    ],
)
def test_short_texts_and_keyword_lists_are_never_foreign(text, language):
    assert not seems_foreign(text, language)


def test_the_bulk_of_a_long_text_decides():
    assert seems_foreign(f"{ENGLISH} " * 3 + f"{OTHERS['de']} " * 40, "en")
    assert not seems_foreign(f"{OTHERS['de']} " * 3 + f"{ENGLISH} " * 40, "en")
