"""The `[contrastive]` section of a config. The defaults are the paper's, but for the epochs."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError
from thinc.api import Config

from spacy_sdp.core import SdpError
from spacy_sdp.graphs.pretraining.negatives import NegativeKind

_ADAM = {"@optimizers": "Adam.v1", "learn_rate": 0.001, "beta2": 0.95, "use_averages": False}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    component: str = "semantic_parser"
    objective: Literal["paper", "heads"] = "paper"
    hiding: list[Annotated[float, Field(ge=0, le=1)]] = Field([0.2, 0.5, 1.0], min_length=1)
    variants: list[dict[str, Any]] = []
    imitation: Annotated[float, Field(ge=0)] = 4.0
    start: str | None = None
    dropout: Annotated[float, Field(ge=0, lt=1)] | None = None
    synonyms: bool = True
    entities: Path | None = None
    negatives: list[NegativeKind] = Field(["random", "reversed", "moved"], min_length=1)
    level: Literal["sentence", "word"] = "sentence"
    in_batch: bool = False
    temperature: PositiveFloat = 0.1
    epochs: PositiveInt = 1
    batch_words: PositiveInt = 1000
    max_length: PositiveInt = 60
    checkpoint_steps: PositiveInt = 100
    optimizer: dict[str, Any] = _ADAM

    @property
    def fixed(self) -> dict[str, Any]:
        """Those that must stay the same for a run to resume."""
        later = {"objective", "hiding", "variants", "imitation", "start", "dropout"}
        unused = later - self.model_fields_set if self.objective == "paper" else ()
        return self.model_dump(exclude={"epochs", "checkpoint_steps", *unused})

    @classmethod
    def of(cls, config: Config) -> "Settings":
        try:
            settings = cls(**config.get("contrastive", {}))
        except ValidationError as error:
            problems = (f"{each['loc'][0]}: {each['msg']}" for each in error.errors())
            raise SdpError(f"In [contrastive], {'; '.join(problems)}") from None
        if settings.objective == "paper" and (settings.variants or settings.start):
            raise SdpError('In [contrastive], variants and start need objective = "heads".')
        return settings
