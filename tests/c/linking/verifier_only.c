/* Links as a bootloader would. */
#include "mqtesla.h"

int main(void) {
    static const uint8_t public_key[MQT_PUBLIC_KEY_BYTES];
    static const uint8_t signature[MQT_SIGNATURE_BYTES];
    static mqt_verify_workspace work;
    return mqt_verify(signature, sizeof signature, NULL, 0, public_key, &work);
}
