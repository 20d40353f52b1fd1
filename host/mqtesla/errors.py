"""Exit codes, and the errors that the command line turns into one message and one of them."""

EXIT_OK = 0
EXIT_NEGATIVE = 1  # a verdict: invalid signature, wrong answer, leak
EXIT_INPUT = 2
EXIT_FAILURE = 3


class MqteslaError(Exception):
    """Its message names the cause and, where there is one, the cure."""

    exit_code = EXIT_FAILURE


class InputError(MqteslaError):
    """Bad usage or a bad input file."""

    exit_code = EXIT_INPUT


class ToolError(MqteslaError):
    """A compiler, emulator or programmer is missing or failed."""


class DoesNotFitError(ToolError):
    """The firmware needs more memory than the board has."""

    def __init__(self, message: str, linker_output: str = "") -> None:
        super().__init__(message)
        self.linker_output = linker_output


class TargetError(MqteslaError):
    """The target is silent, crashed, or reported a failure."""
