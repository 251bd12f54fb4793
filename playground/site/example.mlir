// The pond dialect is defined in the second tab. Try changing it, or break something here.
!tank = memref<8xf32>

func.func @level(%tank: !tank, %i: index, %open: i1) -> f32 {
  %dry = arith.constant 0.0 : f32
  %level = pond.load %tank[%i] if %open else %dry : !tank -> f32
  return %level : f32
}

func.func @ripple(%tank: !tank, %open: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %half = arith.constant 0.5 : f32
  scf.for %i = %c0 to %c7 step %c1 {
    %here = func.call @level(%tank, %i, %open) : (!tank, index, i1) -> f32
    %spill = arith.mulf %here, %half : f32
    %next = arith.addi %i, %c1 : index
    pond.pour %spill into %tank[%next] : !tank
  }
  return
}
