// Every arith operation of LLVM 22, with every clause.
!lanes = vector<2x[4]xf32>
!word = i32
#loose = #arith.fastmath<nnan, afn>
#seven = 7 : !word

func.func @integers(%a: i32, %b: !word, %c: i1, %n: index, %t: tensor<?x3xi8>, %mask: tensor<?x3xi1>) {
  %0 = arith.addi %a, %b overflow<nsw> : i32
  %1 = arith.subi %0, %a overflow<nuw, nsw> : !word
  %2 = arith.muli %1, %0 overflow<none> {t.note} : i32
  %3 = arith.shli %2, %1 overflow<"nuw"> : i32
  %4 = arith.divsi %3, %2 exact : i32
  %5 = arith.divui %4, %3 : i32
  %6 = arith.shrsi %5, %4 : i32
  %7 = arith.shrui %6, %5 exact : i32
  %8 = arith.ceildivsi %7, %6 : i32
  %9 = arith.ceildivui %8, %7 : i32
  %10 = arith.floordivsi %9, %8 : i32
  %11 = arith.remsi %10, %9 : i32
  %12 = arith.remui %11, %10 : i32
  %13 = arith.andi %t, %t : tensor<? x 3 x i8>
  %14 = arith.ori %n, %n : index
  %15 = arith.xori %12, %11 : i32
  %16 = arith.maxsi %15, %12 : i32
  %17 = arith.maxui %16, %15 : i32
  %18 = arith.minsi %17, %16 : i32
  %19 = arith.minui %18, %17 : i32
  %sum, %carry = arith.addui_extended %13, %t : tensor<?x3xi8>, tensor<?x3xi1>
  %signed:2 = arith.mulsi_extended %a, %19 : i32
  %low, %high = arith.mului_extended %signed#1, %signed#0 : i32
  %20 = arith.extsi %high : i32 to i64
  %21 = arith.extui %carry : tensor<?x3xi1> to tensor<?x3xi8>
  %22 = arith.trunci %20 overflow<nsw> : i64 to i8
  %23 = arith.index_cast %14 : index to i32
  %24 = arith.index_castui %low : i32 to index
  %25 = arith.select %c, %a, %b : i32
  %26 = arith.select %mask, %sum, %21 : tensor<?x3xi1>, tensor<?x3xi8>
  %27 = arith.addi %a, %b {overflowFlags = #arith.overflow<nuw>} : i32
  arith.cmpi eq, %a, %b : i32
  arith.cmpi ne, %t, %13 : tensor<?x3xi8>
  arith.cmpi slt, %a, %b : i32
  arith.cmpi "sle", %a, %b : i32
  arith.cmpi sgt, %a, %b : i32
  arith.cmpi sge, %a, %b : i32
  arith.cmpi ult, %a, %b : i32
  arith.cmpi ule, %a, %b : i32
  arith.cmpi ugt, %a, %b : i32
  arith.cmpi uge, %n, %24 : index
  return
}

func.func @floats(%x: f32, %y: f32, %v: !lanes, %tiny: f4E2M1FN, %scale: f8E8M0FNU) {
  %0 = arith.addf %x, %y fastmath<fast> : f32
  %1 = arith.subf %0, %x fastmath<reassoc, nsz> : f32
  %2 = arith.mulf %1, %0 fastmath #loose : f32
  %3 = arith.divf %2, %1 fastmath<"ninf,arcp"> : f32
  %4 = arith.remf %v, %v fastmath #arith<fastmath<contract>> {t.note} : !lanes
  %5 = arith.maximumf %3, %2 : f32
  %6 = arith.minimumf %5, %3 fastmath<none> : f32
  %7 = arith.maxnumf %6, %5 : f32
  %8 = arith.minnumf %7, %6 : f32
  %9 = arith.negf %8 fastmath<nnan> : f32
  %10 = arith.extf %9 fastmath<ninf> : f32 to f64
  %11 = arith.fptosi %x : f32 to i8
  %12 = arith.fptoui %x : f32 to i16
  %13 = arith.sitofp %11 : i8 to f16
  %14 = arith.uitofp %12 : i16 to bf16
  %15 = arith.bitcast %x : f32 to i32
  %16 = arith.scaling_extf %tiny, %scale fastmath<afn> : f4E2M1FN, f8E8M0FNU to f32
  %17 = arith.scaling_truncf %x, %scale upward : f32, f8E8M0FNU to f4E2M1FN
  arith.truncf %10 : f64 to f32
  arith.truncf %10 to_nearest_even : f64 to f32
  arith.truncf %10 downward fastmath<nsz> : f64 to f32
  arith.truncf %10 "toward_zero" : f64 to f32
  arith.truncf %10 to_nearest_away : f64 to f32
  arith.cmpf false, %x, %y : f32
  arith.cmpf oeq, %v, %4 : !lanes
  arith.cmpf ogt, %x, %y fastmath<nnan> : f32
  arith.cmpf oge, %x, %y : f32
  arith.cmpf olt, %x, %y : f32
  arith.cmpf ole, %x, %y : f32
  arith.cmpf one, %x, %y : f32
  arith.cmpf ord, %x, %y : f32
  arith.cmpf ueq, %x, %y : f32
  arith.cmpf ugt, %x, %y : f32
  arith.cmpf uge, %x, %y : f32
  arith.cmpf ult, %x, %y : f32
  arith.cmpf ule, %x, %y : f32
  arith.cmpf une, %x, %y : f32
  arith.cmpf uno, %x, %y : f32
  arith.cmpf true, %x, %y : f32
  return
}

func.func @constants() {
  arith.constant 1
  arith.constant 2.5
  arith.constant true
  arith.constant 1 : i1
  arith.constant #seven
  arith.constant {t.note} - 4 : index
  arith.constant 255 : i8
  arith.constant 0xFC00 : i32
  arith.constant 0xFC00 : f16
  arith.constant 0x7FC00000 : f32
  arith.constant -170141183460469231731687303715884105728 : i128
  arith.constant 0.1 : f16
  arith.constant 0.1 : bf16
  arith.constant 0.1 : tf32
  arith.constant 0.3 : f8E4M3FN
  arith.constant -2.5e-2 : f32
  arith.constant dense<3> : vector<2x2xi8>
  arith.constant dense<1.5> : !lanes
  arith.constant dense<[[1, -2], [3, 0x7F]]> : tensor<2x2xi8>
  arith.constant dense<[4, 4]> : tensor<2xindex>
  arith.constant dense<[true, false]> : tensor<2xi1>
  arith.constant dense<"0x010002000301"> : tensor<3xi16>
  arith.constant dense<"0x05"> : tensor<3xi1>
  arith.constant dense<"0x0000C03F"> : tensor<2xf32>
  arith.constant dense<[(1.0, -2.0), (0.5, 0.0)]> : tensor<2xcomplex<f32>>
  arith.constant dense<> : tensor<0xf32>
  return
}
