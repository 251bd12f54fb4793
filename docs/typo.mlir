func.func @double(%x: i32) -> i32 {
  %sum = arith.addi %x %x : i32
  return %sum : i32
}
