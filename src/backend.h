/*
 * Which kernels each architecture supplies. Assembly includes this too.
 *
 * MQT_HAS_<kernel> is 0 for the portable C, or says who has it instead. Each can be set alone on
 * the command line: -DMQT_HAS_NTT=MQT_BY_OTHER leaves the NTT to a file of yours.
 */
#ifndef MQT_BACKEND_H
#define MQT_BACKEND_H

#define MQT_BY_M4 1
#define MQT_BY_OTHER 2

/* The lattice coprocessor takes whole operations. */
#ifdef MQT_LATTICE
#define MQT_HAS_KECCAK_ENGINE MQT_BY_OTHER
#define MQT_HAS_KEYGEN MQT_BY_OTHER
#define MQT_HAS_KEY_CHECK MQT_BY_OTHER
#define MQT_HAS_DRAFT MQT_BY_OTHER
#define MQT_HAS_OWN_A MQT_BY_OTHER
#define MQT_HAS_VERIFY MQT_BY_OTHER
#endif

/* Cortex-M4 has every kernel. Another architecture defines those that it has. */
#if defined(__ARM_ARCH_7EM__) && !defined(MQT_PORTABLE)
#define MQT_BY_DEFAULT MQT_BY_M4
#else
#define MQT_BY_DEFAULT 0
#endif

/* src/x86, with vectors of MQT_X86 bits. */
#ifdef MQT_X86
#define MQT_HAS_WIPE MQT_BY_OTHER
#define MQT_HAS_CALL_CLEARED MQT_BY_OTHER
#define MQT_HAS_KECCAK MQT_BY_OTHER
#define MQT_HAS_PRODUCT MQT_BY_OTHER
#define MQT_HAS_ROUNDING MQT_BY_OTHER
#define MQT_HAS_UNPACK MQT_BY_OTHER
#define MQT_HAS_KEY_BOUNDS MQT_BY_OTHER
#define MQT_HAS_PUBLIC_A MQT_BY_OTHER
#define MQT_HAS_KEYGEN_STEPS MQT_BY_OTHER
#define MQT_HAS_DRAFT MQT_BY_OTHER
#define MQT_HAS_VERIFY MQT_BY_OTHER
#endif

/* The kernels, and where each is declared. */
#ifndef MQT_HAS_WIPE /* wipe.h */
#define MQT_HAS_WIPE MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_CALL_CLEARED /* pause.h */
#define MQT_HAS_CALL_CLEARED MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_KECCAK /* keccak.h */
#define MQT_HAS_KECCAK MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_NTT /* ntt.h */
#define MQT_HAS_NTT MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_CRT /* unmasked/crt.h */
#define MQT_HAS_CRT MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_SCALE_AND_ROUND /* unmasked/rounded_product.h; it joins steps of two others */
#if MQT_HAS_NTT == MQT_BY_OTHER || (defined(MQT_HAS_ROUNDING) && MQT_HAS_ROUNDING == MQT_BY_OTHER)
#define MQT_HAS_SCALE_AND_ROUND 0
#else
#define MQT_HAS_SCALE_AND_ROUND MQT_BY_DEFAULT
#endif
#endif
#ifndef MQT_HAS_SPARSE /* unmasked/sparse.h */
#define MQT_HAS_SPARSE MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_GAUSS /* unmasked/gauss.h */
#define MQT_HAS_GAUSS MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_CHACHA /* gadgets/chacha.h */
#define MQT_HAS_CHACHA MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_TRANSPOSE /* gadgets/transpose.h */
#define MQT_HAS_TRANSPOSE MQT_BY_DEFAULT
#endif
#ifndef MQT_HAS_GADGET_KERNELS /* gadgets/kernels.h */
#define MQT_HAS_GADGET_KERNELS MQT_BY_DEFAULT
#endif

/* Larger steps, which Cortex-M4 leaves to the C. */
#ifndef MQT_HAS_KECCAK_ENGINE /* mqt_keccak_offload of keccak.h */
#define MQT_HAS_KECCAK_ENGINE 0
#endif
#ifndef MQT_HAS_PRODUCT /* unmasked/product.h */
#define MQT_HAS_PRODUCT 0
#endif
#ifndef MQT_HAS_ROUNDING /* unmasked/rounding.h */
#define MQT_HAS_ROUNDING 0
#endif
#ifndef MQT_HAS_UNPACK /* mqt_unpack_z and mqt_unpack_t of unmasked/pack.h */
#define MQT_HAS_UNPACK 0
#endif
#ifndef MQT_HAS_KEY_BOUNDS /* mqt_polynomial_is_bounded of unmasked/key_bounds.h */
#define MQT_HAS_KEY_BOUNDS 0
#endif
#ifndef MQT_HAS_PUBLIC_A /* the whole a of unmasked/public_a.h, for a prime Q */
#define MQT_HAS_PUBLIC_A 0
#endif
#ifndef MQT_HAS_KEYGEN_STEPS /* unmasked/keygen.h */
#define MQT_HAS_KEYGEN_STEPS 0
#endif
#ifndef MQT_HAS_KEYGEN /* mqt_keygen_with */
#define MQT_HAS_KEYGEN 0
#endif
#ifndef MQT_HAS_KEY_CHECK /* mqt_check_secret_key of unmasked/key_bounds.h */
#define MQT_HAS_KEY_CHECK 0
#endif
#ifndef MQT_HAS_DRAFT /* unmasked/draft.h, at order 0 */
#define MQT_HAS_DRAFT 0
#endif
#ifndef MQT_HAS_OWN_A /* that draft expands a for itself, and reads only its seed */
#define MQT_HAS_OWN_A 0
#endif
#ifndef MQT_HAS_VERIFY /* mqt_verify_digest, and unmasked/verify.h, for a prime Q */
#define MQT_HAS_VERIFY 0
#endif

/* gadgets/masked_keccak.h. Both Keccaks must keep the bits of a lane in the same order. */
#ifndef MQT_HAS_MASKED_KECCAK
#define MQT_HAS_MASKED_KECCAK (MQT_HAS_KECCAK == MQT_BY_M4 ? MQT_BY_M4 : 0)
#endif
#if MQT_HAS_MASKED_KECCAK != MQT_BY_OTHER &&                                                       \
    (MQT_HAS_MASKED_KECCAK == MQT_BY_M4) != (MQT_HAS_KECCAK == MQT_BY_M4)
#error "the Cortex-M4's two Keccaks share an order of bits: set MQT_HAS_KECCAK, and both follow"
#endif

/* The header that clears registers and buses between shares. The portable C needs it too. */
#ifndef MQT_END_SHARE_HEADER
#ifdef __thumb2__
#define MQT_END_SHARE_HEADER "end_share_m4.h"
#else
#define MQT_END_SHARE_HEADER "end_share_portable.h"
#endif
#endif

#ifdef __ASSEMBLER__
#include "assembly.h"
#endif

#endif
