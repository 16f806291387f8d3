#ifndef PMUKIT_COMMON_REGISTERS_TEST_FAMILY_H_
#define PMUKIT_COMMON_REGISTERS_TEST_FAMILY_H_

#include "pmukit/common/registers/family.h"
#include "pmukit/common/registers/register.h"

// An invented family that uses every kind of field.
namespace pmukit::toy {

enum class Chip { kOne, kTwo, kThree, kFour };

inline constexpr NamedValue kModes[] = {{0, "off"}, {2, "2M"}, {3, "fast_path"}};

inline constexpr auto kControl = DeclareRegister(
    {.name = "control", .width = 32},
    {
        Field("Enable", Bit(0), "A flag"),
        Field("Mode", Bits(2, 1), "Named values").Values(kModes),
        Field("Count", Bits(7, 4), "Scaled").Scaled(16).Only(GenerationSet::Of(Chip::kOne)),
        Field("Count", Bits(7, 4), "Scaled, in two pieces")
            .UpperBits(Bits(31, 30))
            .Scaled(16)
            .Only(GenerationSet::From(Chip::kTwo)),
        Field("Slot", Bits(11, 8), "Repeated").Repeated(3, 4),
        Field("Turbo", Bit(20), "New").Only(GenerationSet::From(Chip::kThree)),
    });

inline constexpr auto kSelect =
    DeclareRegister({.name = "select", .generations = GenerationSet::From(Chip::kThree)},
                    {
                        Field("Unit", BitsFromTop(0, 3), "Repeated from the top").Repeated(4, 4, 1),
                        Field("Event", Bits(31, 24), "Repeated downwards").Repeated(2, -8, 1),
                        Field("Last", BitFromTop(63), "The least significant bit"),
                    });

inline constexpr auto kAddress =
    DeclareRegister({.name = "address"}, {Field("Address", Bits(63, 0), "All bits").InHex()});

inline constexpr GenerationName kChips[] = {
    {"one", ""}, {"two", "", "deux"}, {"three", ""}, {"four", ""}};
inline constexpr Register kRegisters[] = {kControl.description(), kSelect.description(),
                                          kAddress.description()};
inline constexpr RegisterFamily kFamily = {"toy", kChips, 1, kRegisters};
inline constexpr const RegisterFamily* kFamilies[] = {&kFamily};

}  // namespace pmukit::toy

#endif  // PMUKIT_COMMON_REGISTERS_TEST_FAMILY_H_
