"""A model's parameters, in scikit-learn's manner, and the options that they give each call."""

import inspect
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ._errors import NotFittedError, OptionError
from ._fitted import Fitted
from ._options import GROUPS, Options, as_text, options_help, shared_options
from ._progress import Progress

# The class names the model, and `at` concerns a single call.
_PARAMETERS = tuple(
    name for name, group in GROUPS.items() if name not in ("model", "at") and group != "evaluation"
)
_READING = tuple(name for name in _PARAMETERS if GROUPS[name] == "reading")
# After a fit, the model file holds the other parameters, or they concern the fit's rows alone.
_LASTING = tuple(
    name
    for name in _PARAMETERS
    if name in ("threads", "memory_limit", "max_gap")
    or GROUPS[name] in ("update", "query", "drift")
)


class Estimator:
    _kind: ClassVar[str]
    _parameters: ClassVar[tuple[str, ...]]
    _fitted: Fitted | None = None
    _fitted_reading: frozenset[tuple[str, str]] = frozenset()
    progress: Progress

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind is not None:
            cls._kind, cls._parameters = kind, (*_PARAMETERS, "progress")
            cls.__doc__ = f"{cls.__doc__}\n\n{options_help(_PARAMETERS)}"
            keywords = [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
                for name in cls._parameters
            ]
            cls.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]

    def __init__(self, **params: Any) -> None:
        self.set_params(**dict.fromkeys(self._parameters) | params)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier release lacks the newer parameters."""
        vars(self).update(dict.fromkeys(self._parameters) | state)

    if TYPE_CHECKING:

        def __getattr__(self, parameter: str) -> Any: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._parameters}

    def set_params(self, **params: Any) -> Self:
        Options({name: value for name, value in params.items() if name != "progress"})
        for name in params.keys() - self._parameters:
            raise OptionError(f"'{name}' is not a parameter of {type(self).__name__}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        given = [
            f"{key}={value!r}" for key, value in self.get_params().items() if value is not None
        ]
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=False))

    def _fit_options(self) -> dict[str, Any]:
        options = self.get_params()
        del options["progress"]
        return {**options, "model": self._kind}

    def _call_options(self, given: dict[str, Any]) -> Options:
        own = vars(self)
        values = ({name: own[name] for name in _LASTING if own[name] is not None} | given).items()
        return shared_options(
            tuple([(name, None if value is None else as_text(value)) for name, value in values])
        )

    def _reading(self) -> frozenset[tuple[str, str]]:
        own = vars(self)
        return frozenset((name, as_text(own[name])) for name in _READING if own[name] is not None)

    def _update_options(self, given: dict[str, Any]) -> Options:
        """The model remembers how its fit read, so only parameters set since then are passed on."""
        return self._call_options(dict(self._reading() - self._fitted_reading) | given)

    @property
    def _state(self) -> Fitted:
        if self._fitted is None:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return self._fitted
