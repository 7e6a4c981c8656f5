"""The views that every page has for its data: the list of data sets, and taking in an upload."""

from dataclasses import replace
from urllib.parse import urlencode

from core.errors import AmbiguousInput, InputError, SettingError
from core.io.options import READING_OPTIONS, given_options
from core.samples.catalogue import CATALOGUE
from core.samples.fetching import fetch
from dashboard.figures.markup import render
from dashboard.pages.page import Page, Update
from dashboard.server.visit import Visit


def options_for(page: Page, name: str, visit: Visit) -> list[dict[str, str]]:
    """List what an input can be set to: samples, own uploads, and whatever the URL names."""
    wanted = page.inputs[name]
    uploads = visit.services.store.owned_by(visit.viewer)
    ids = [*wanted.samples, *(each.id for each in uploads if each.kind in wanted.kinds)]
    ids += [each for kind in wanted.kinds for each in visit.served_ids(kind)]

    def label(dataset_id: str) -> str:
        try:
            return visit.source(dataset_id).name
        except InputError:
            return "Unavailable"

    return [{"value": each, "label": label(each)} for each in dict.fromkeys(ids + visit.ids(name))]


def listing(page: Page, visit: Visit) -> Update:
    """Show the viewer's uploads, and offer them in each input."""
    uploads = visit.services.store.owned_by(visit.viewer)
    offers = [CATALOGUE[name] for name in page.offers if not CATALOGUE[name].is_fetched]
    examples = {title: urlencode(state) for title, state in page.ready_examples.items()}
    return Update(
        html={"uploads": render("uploads.html", uploads=uploads, offers=offers, examples=examples)},
        props=[
            ({"control": name}, {"data": options_for(page, name, visit)}) for name in page.inputs
        ],
    )


def intake(page: Page, visit: Visit) -> Update:
    """Read a new upload, and put it to use. One that cannot be read is not kept."""
    store, name = visit.services.store, visit.query.get("input", "")
    if name not in page.inputs:
        raise SettingError("This page takes no such data.")
    wanted = page.inputs[name]
    dataset = store.own(visit.query.get("upload", ""), visit.viewer)
    if not dataset.kind:
        options = given_options({key: visit.query.get(f"answer_{key}") for key in READING_OPTIONS})
        try:
            wanted.read(store.source(replace(dataset, options=options)), visit)
        except AmbiguousInput:
            raise
        except InputError:
            store.delete(dataset.id, visit.viewer)
            raise
        dataset = store.change(dataset.id, visit.viewer, kind=wanted.kind, options=options)
    # The first upload takes the samples' place; later ones are set beside it.
    chosen = [each for each in visit.ids(name) if each not in wanted.samples] + [dataset.id]
    return replace(listing(page, visit), goto={name: ",".join(chosen[-wanted.most :])})


def fetching(page: Page, visit: Visit) -> Update:
    """Download a catalogue entry, and put it to use."""
    entry = visit.query.get("entry", "")
    for name, wanted in page.inputs.items():
        if entry in (each.name for each in wanted.catalogue):
            fetch(entry, progress=visit.progress)
            shows = (each for each in page.ready_examples.values() if each[name] == entry)
            return replace(listing(page, visit), goto=next(shows, {name: entry}))
    raise SettingError("The catalogue has no such data for this page.")


LIBRARY_VIEWS = {"fetch": fetching, "library": listing, "intake": intake}
