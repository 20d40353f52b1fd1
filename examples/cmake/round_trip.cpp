// Masked key generation, signing and verification from C++, on a POSIX host.
#include <array>
#include <cstdio>
#include <fstream>

#include "mqtesla.h"

static int read_stream(void *stream, uint8_t *out, size_t length) {
    auto &source = *static_cast<std::ifstream *>(stream);
    source.read(reinterpret_cast<char *>(out), static_cast<std::streamsize>(length));
    return source ? 0 : -1;
}

int main() {
    static mqt_key key;
    static union {
        mqt_masked_keygen_workspace keygen;
        mqt_sign_workspace sign;
        mqt_verify_workspace verify;
    } work;
    static std::array<uint8_t, MQT_PUBLIC_KEY_BYTES> public_key;
    static std::array<uint8_t, MQT_SIGNATURE_BYTES> signature;
    const std::array<uint8_t, 5> message = {{'h', 'e', 'l', 'l', 'o'}};
    std::ifstream source("/dev/urandom", std::ios::binary);
    const mqt_entropy entropy = {read_stream, &source};

    mqt_status status = mqt_keygen_masked(public_key.data(), &key, &entropy, &work.keygen);
    if (status == MQT_OK) {
        status =
            mqt_sign(signature.data(), message.data(), message.size(), &key, &entropy, &work.sign);
    }
    mqt_key_wipe(&key);
    if (status == MQT_OK) {
        status = mqt_verify(signature.data(), signature.size(), message.data(), message.size(),
                            public_key.data(), &work.verify);
    }
    if (status != MQT_OK) {
        std::fprintf(stderr, "error %d\n", status);
        return 1;
    }
    std::printf("signed with %s at order %d, and verified\n", MQT_SET_NAME, MQT_ORDER);
}
