"""The bundled data. CREDITS.md, beside the files, gives their origin and terms."""

from dataclasses import dataclass
from pathlib import Path

OSM_CREDIT = "© OpenStreetMap contributors (ODbL)"


@dataclass(frozen=True)
class Sample:
    """A bundled file. ``boxed`` says that it was cut to a rectangle."""

    name: str
    file: str
    credit: str = OSM_CREDIT
    boxed: bool = False

    @property
    def path(self) -> Path:
        """Where the file is installed."""
        return Path(__file__).with_name(self.file)


SAMPLES = {
    "montevideo": Sample("Montevideo", "montevideo_streets.parquet", boxed=True),
    "gothenburg": Sample("Gothenburg", "gothenburg_streets.parquet"),
    "astana": Sample("Astana", "astana_streets.parquet", boxed=True),
    "coquimbo": Sample("Coquimbo", "coquimbo_streets.parquet", f"{OSM_CREDIT}, via AequilibraE"),
}
