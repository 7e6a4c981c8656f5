import pytest

from core import SettingError, StreetSettings


def test_a_link_is_read_into_typed_settings():
    query = {"alpha": "0,7", "size": "3", "geometry": "true", "scaling": "city", "tab": "cities"}
    assert StreetSettings.parse(query) == StreetSettings(
        alpha=0.7, size=3, geometry=True, scaling="city"
    )


def test_every_default_survives_being_spelled_in_a_link():
    for parameter in StreetSettings.parameters().values():
        assert parameter.parse(parameter.spell(parameter.default)) == parameter.default


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("alpha", "1.5", "Alpha must be a number from 0 to 1, not 1.5"),
        ("alpha", "nan", "Alpha must be a number"),
        ("alpha", "inf", "Alpha must be a number"),
        ("alpha", "", "Alpha must be a number"),
        ("size", "2.5", "whole number from 2 to 4"),
        ("scaling", "both", "one of pooled, city"),
        ("geometry", "perhaps", "true or false"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(name, text, message):
    with pytest.raises(SettingError, match=message):
        StreetSettings.parse({name: text})


def test_an_unknown_setting_is_refused_with_the_known_ones():
    with pytest.raises(SettingError, match=r"no setting 'T'.*threshold"):
        StreetSettings().changed(T=0.5)
