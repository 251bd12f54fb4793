use mlir_rewrite::differences;

/// How many items go or come, having checked that the changes lead from `old` to `new`.
fn changed(old: &[u32], new: &[u32]) -> usize {
    let (mut rebuilt, mut reached, mut count) = (Vec::<u32>::new(), 0, 0);
    for (gone, come) in differences(old, new) {
        rebuilt.extend(&old[reached..gone.start]);
        assert_eq!(rebuilt.len(), come.start);
        count += gone.len() + come.len();
        rebuilt.extend(&new[come]);
        reached = gone.end;
    }
    rebuilt.extend(&old[reached..]);
    assert!(rebuilt == new);
    count
}

fn random(rng: &mut fastrand::Rng, length: usize, kinds: u32) -> Vec<u32> {
    (0..length).map(|_| rng.u32(..kinds)).collect()
}

#[test]
fn scattered_edits_of_a_long_sequence_cost_no_more_than_they_are() {
    let mut rng = fastrand::Rng::with_seed(1);
    for kinds in [2, 5, 300, u32::MAX] {
        let old = random(&mut rng, 9000, kinds);
        let mut new = old.clone();
        for _ in 0..40 {
            new.remove(rng.usize(..new.len()));
            new.insert(rng.usize(..new.len()), rng.u32(..kinds));
        }
        assert!(changed(&old, &new) <= 80, "{kinds} kinds");
    }
}

#[test]
fn an_insertion_longer_than_a_window_leaves_the_rest_paired() {
    let old = Vec::from_iter(0..9000);
    let new = Vec::from_iter((1..100).chain(20_000..25_000).chain(100..8999));
    assert_eq!(changed(&old, &new), 5002);
    assert_eq!(changed(&new, &old), 5002);
}

#[test]
fn an_item_that_moves_far_takes_nothing_with_it() {
    let same = vec![0; 9000];
    let (first, last) = ([&[1], &same[..]].concat(), [&same[..], &[1]].concat());
    // The shortest has two changes. Windows may add a pair.
    assert!(changed(&first, &last) <= 4);
}

#[test]
fn unrelated_sequences_of_any_lengths_are_lined_up() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (old, new) in [(0, 5000), (1, 5000), (5000, 700), (2049, 2048)] {
        for kinds in [3, 4000, u32::MAX] {
            let (old, new) = (random(&mut rng, old, kinds), random(&mut rng, new, kinds));
            assert!(changed(&old, &new) >= old.len().abs_diff(new.len()));
        }
    }
}
