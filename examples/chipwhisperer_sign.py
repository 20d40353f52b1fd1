"""Has the firmware sign a message, with nothing but ChipWhisperer's own SimpleSerial class.

    python chipwhisperer_sign.py PORT SECRET_KEY_FILE MESSAGE_FILE SIGNATURE_FILE

In a lab, arm the scope before the command `s`: PA12 is high while the library signs.
"""

import hashlib
import struct
import sys
from pathlib import Path

from chipwhisperer.capture.targets import SimpleSerial2_CDC

MAX_DATA = 249
CHECK_BYTES = 16
PATIENCE_MS = 60_000
# The XOF and the length of the message digest.
DIGESTS = {
    "I-pow2": (hashlib.shake_128, 64),
    "III-pow2": (hashlib.shake_256, 64),
    "I": (hashlib.shake_128, 64),
    "III": (hashlib.shake_256, 64),
    "III-size": (hashlib.shake_256, 64),
    "p-I": (hashlib.shake_128, 40),
    "p-III": (hashlib.shake_256, 40),
}


class Signer:
    def __init__(self, port: str) -> None:
        self.target = SimpleSerial2_CDC()
        self.target.con(None, dev_path=port)
        self.target.reset_comms()  # drops the frame that the firmware sends when it starts
        hello = dict(line.split("=", 1) for line in self.ask("h").decode().splitlines())
        self.xof, self.digest_bytes = DIGESTS[hello["set"]]

    def digest(self, data: bytes) -> bytes:
        return self.xof(data).digest(self.digest_bytes)

    def ask(self, command: str, data: bytes = b"") -> bytes:
        self.target.send_cmd(command, 0, bytearray(data))
        result = b""
        while packet := self.target.read_cmd(timeout=PATIENCE_MS):
            payload = bytes(packet[3 : 3 + packet[2]])
            if packet[1] == ord("r"):
                result = payload
            elif payload == b"\0":
                return result
            else:
                sys.exit(f"command {command} ended with status 0x{payload.hex()}")
        sys.exit(f"no answer to command {command}")

    def run(self, command: str, data: bytes) -> bytes:
        """Uploads the input, runs the operation and downloads its result."""
        for offset in range(0, len(data), MAX_DATA - 4):
            self.ask("u", struct.pack("<I", offset) + data[offset : offset + MAX_DATA - 4])
        receipt = self.ask(command, self.digest(command.encode() + data)[:CHECK_BYTES])
        length, result_check = struct.unpack_from(f"<I24x{CHECK_BYTES}s", receipt)
        offsets = range(0, length, MAX_DATA)
        result = b"".join(self.ask("d", struct.pack("<I", offset)) for offset in offsets)
        if self.digest(command.encode() + result)[:CHECK_BYTES] != result_check:
            sys.exit(f"the result of command {command} arrived damaged")
        return result


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    secret_key, message, signature = map(Path, sys.argv[2:])
    signer = Signer(sys.argv[1])
    signer.run("i", secret_key.read_bytes())
    signature.write_bytes(signer.run("s", signer.digest(message.read_bytes())))
