func.func @ripple(%tank: memref<8xf32>, %i: index, %open: i1, %dry: f32) {
  %a = pond.load %tank[%i] else %dry if %open : memref<8xf32> -> f32
  %b = pond.load %tank[%i] if %open : memref<8xf32> -> f32
  %c = "pond.load"(%tank, %i, %open) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}>
      : (memref<8xf32>, index, i1) -> f32
  pond.pour %a into %tank[%i] : memref<8xf32>
  return
}
