func.func @spill(%tank: memref<8xf32>, %i: index) {
  %a = pond.laod %tank[%i] : memref<8xf32> -> f32
  pond.pour %a, %tank[%i] : memref<8xf32>
  return
}
