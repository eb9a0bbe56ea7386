//! Puts one script's machine code in executable memory.
//!
//! On x86-64 a call reaches only 2 GiB, so all the functions go in one arena. Windows commits the
//! whole of an arena at once, and thousands of scripts may be loaded, so the code is made first
//! and the arena is sized to fit it.

use std::sync::Mutex;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{
    ExtFuncData, ExternalName, FuncRef, Function, Signature, UserExternalName,
};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleReloc, default_libcall_names};

use crate::compile::ir::FunctionId;

/// At least what cranelift-jit adds to a function to align it.
const PADDING_BYTES: usize = 128;
/// At least the room that it keeps on Arm for each call, in case that needs a longer jump.
const VENEER_BYTES: usize = 32;

/// Lets `caller` call another function of the script. A module numbers its functions from 0 in the
/// order declared, which [`Executable::load`] keeps.
pub fn import(caller: &mut Function, callee: FunctionId, signature: &Signature) -> FuncRef {
    let name = caller.declare_imported_user_function(UserExternalName::new(0, callee as u32));
    let signature = caller.import_signature(signature.clone());
    let name = ExternalName::user(name);
    caller.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
}

/// One function that is compiled, but has no address yet.
pub struct MachineCode {
    signature: Signature,
    bytes: Vec<u8>,
    alignment: u32,
    relocations: Vec<ModuleReloc>,
}

impl MachineCode {
    pub fn compile(
        context: &mut Context,
        isa: &dyn TargetIsa,
        id: FunctionId,
    ) -> Result<Self, String> {
        context.compile(isa, &mut Default::default()).map_err(|e| format!("{:?}", e.inner))?;
        let buffer = &context.compiled_code().expect("it has just been compiled").buffer;
        let id = FuncId::from_u32(id as u32);
        let relocations = buffer.relocs().iter();
        Ok(Self {
            signature: context.func.signature.clone(),
            bytes: buffer.data().to_vec(),
            alignment: buffer.alignment,
            relocations: relocations
                .map(|relocation| ModuleReloc::from_mach_reloc(relocation, &context.func, id))
                .collect(),
        })
    }

    /// The most that it takes of an arena.
    fn room(&self) -> usize {
        let padding = PADDING_BYTES.max(self.alignment as usize);
        padding + self.bytes.len() + VENEER_BYTES * self.relocations.len()
    }
}

/// Owns the executable memory, and frees it when dropped.
pub struct Executable {
    /// The lock is never taken; it only makes sharing safe.
    module: Mutex<Option<JITModule>>,
    addresses: Vec<usize>,
}

impl Executable {
    pub(super) fn load(isa: OwnedTargetIsa, functions: &[MachineCode]) -> Result<Self, String> {
        // When a function does not fit, the arena's used part grows by that function's whole size.
        let rooms = || functions.iter().map(MachineCode::room);
        let size = rooms().sum::<usize>() + rooms().max().unwrap_or(0);
        let arena = ArenaMemoryProvider::new_with_size(size).map_err(|error| error.to_string())?;
        let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
        builder.memory_provider(Box::new(arena));
        let mut module = JITModule::new(builder);
        let mut ids = Vec::new();
        for MachineCode { signature, bytes, alignment, relocations } in functions {
            let id = module.declare_anonymous_function(signature).map_err(|e| e.to_string())?;
            module
                .define_function_bytes(id, (*alignment).into(), bytes, relocations)
                .map_err(|error| error.to_string())?;
            ids.push(id);
        }
        module.finalize_definitions().map_err(|error| error.to_string())?;
        let address = |id| module.get_finalized_function(id).expose_provenance();
        let addresses = ids.into_iter().map(address).collect();
        Ok(Self { module: Mutex::new(Some(module)), addresses })
    }

    /// Valid for as long as this lives.
    pub fn address(&self, function: FunctionId) -> *const u8 {
        std::ptr::with_exposed_provenance(self.addresses[function])
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: functions are only called through a `Machine`, and each of those keeps the
            // `Compiled` that owns this alive, so none is running or can run again.
            unsafe { module.free_memory() };
        }
    }
}

#[test]
fn functions_of_any_sizes_lie_side_by_side() {
    let isa = super::host(0).unwrap();
    for sizes in [vec![1], vec![4_000, 200, 70_000, 1], vec![16_384; 3], vec![4_097; 500]] {
        let code = |&size| MachineCode {
            signature: Signature::new(isa.default_call_conv()),
            bytes: vec![0; size],
            alignment: 16,
            relocations: Vec::new(),
        };
        let functions: Vec<_> = sizes.iter().map(code).collect();
        let executable = Executable::load(isa.clone(), &functions).unwrap();
        for (pair, size) in executable.addresses.windows(2).zip(&sizes) {
            assert!((*size..size + PADDING_BYTES).contains(&(pair[1] - pair[0])), "{sizes:?}");
        }
    }
}
