"""From the state in the URL to an analysis."""

from core.events.analysis import EventNetworks
from core.events.settings import EventSettings
from core.io.options import EVENT_OPTIONS, given_options
from dashboard.pages.inputs import only_source
from dashboard.server.visit import Visit


def study(visit: Visit) -> EventNetworks:
    """Return the analysis that the URL describes. Its columns override the stored ones."""
    chosen = given_options({option: visit.query[option] for option in EVENT_OPTIONS})
    source = only_source(visit, "events", "Choose one table of events.").answered(chosen)
    return EventNetworks(
        source, EventSettings.parse(visit.query), visit.services.cache, visit.progress
    )


def fullest_slot(result: EventNetworks) -> int:
    """Return the slot that the map opens on."""
    return int(result.slotted.sizes.argmax())


def shown_slot(visit: Visit, result: EventNetworks) -> str:
    """Return the slot that the URL names or, if there is no such slot, the fullest."""
    labels = result.slotted.labels
    return visit.query["at"] if visit.query["at"] in labels else labels[fullest_slot(result)]
