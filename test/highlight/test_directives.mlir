// RUN: mlir-opt %s | FileCheck %s
// ^ keyword.directive
// REQUIRES: asserts
// ^ keyword.directive
// CHECK: module
// ^ string.special
//CHECK-LABEL: func.func @f
//      ^ string.special
//       CHECK-COUNT-2: addi
//       ^ string.special
// CHECK{LITERAL}: [[1]]
// ^ string.special
// TILED: scf.for
// ^ string.special
// tile2-NEXT: scf.for
// ^ string.special
// expected-error @+1 {{no such value}}
// ^ keyword.exception
t.op // expected-note {{here}}
//      ^ keyword.exception
// -----
// ^ keyword.directive
// ---------- A heading
// ^ comment
// TODO: tile this
// ^ comment
// NOTE: CHECK: is only a directive at the start
// ^ comment
// Check: an ordinary sentence
// ^ comment
