heddle_room(codegen_amdgpu LLVM USES heddle_codegen_gpu)
