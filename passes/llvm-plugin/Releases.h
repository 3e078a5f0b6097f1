// All that differs between the releases of LLVM for which the plugin is compiled.

#pragma once

#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace bitopt {

#if LLVM_VERSION_MAJOR >= 22
constexpr uint32_t InBoundsFlag = llvm::MachineInstr::InBounds;
#else
constexpr uint32_t InBoundsFlag = 0;
#endif

/// LLVM 21 loses the mask on the amount of a 64-bit rotation too.
constexpr bool RotatesPairsRightly = LLVM_VERSION_MAJOR >= 22;

} // namespace bitopt
