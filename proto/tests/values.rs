//! The values of cases, as the generated code writes them, and damaged.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_games::Solver;
use perfectplay_problem::{Case, Method, SolveError};
use perfectplay_proto::v1::value::Kind;
use perfectplay_proto::v1::{self, position};
use perfectplay_proto::wire::{self, Attachments, CaseDecoder, RawPosition, RawRequest};
use perfectplay_search::{Allowance, Budget, Cancel, Fuel};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use prost::Message;

const RULES: &str = "\
from perfectplay import distance
def moves(n, *, words): return [n + 1] if n < len(words) else []
def cases(): yield 0
def answer(words): return distance(0, words=words), ','.join(words)
";

fn values() -> impl Strategy<Value = v1::Value> {
    let leaf = prop_oneof![
        (-2..3i64).prop_map(Kind::Integer),
        any::<i64>().prop_map(Kind::Integer),
        any::<bool>().prop_map(Kind::Boolean),
        ".{0,3}".prop_map(Kind::Text),
        "-?[0-9]{1,30}".prop_map(Kind::BigInteger),
        prop_oneof![any::<f64>(), Just(1.0), Just(f64::INFINITY)].prop_map(Kind::Real),
        "-?[0-9]{1,25}(/[1-9][0-9]{0,25})?".prop_map(Kind::Fraction),
    ];
    let leaf = proptest::option::weighted(0.9, leaf).prop_map(|kind| v1::Value { kind });
    leaf.prop_recursive(4, 300, 40, |item| {
        (vec(item, 0..40), 0..4).prop_map(|(mut items, nest)| {
            items.truncate(if nest == 3 { items.len() & !1 } else { items.len() });
            let nest = [Kind::Tuple, Kind::Sum, Kind::Set, Kind::Dict][nest as usize];
            v1::Value { kind: Some(nest(v1::Values { items, integers: vec![] })) }
        })
    })
}

fn request_of(value: v1::Value) -> Vec<u8> {
    let case = v1::RulesCase { rules_index: 0, value: Some(value) };
    let positions = vec![v1::Position { id: 1, game: Some(position::Game::Rules(case)) }];
    let rules = vec![v1::RulesFile { name: String::new(), source: RULES.into() }];
    v1::SolveRequest { positions, rules, ..Default::default() }.encode_to_vec()
}

fn cases_in(request: &[u8]) -> Result<Vec<Case>, SolveError> {
    let allowance = Allowance::new(
        &Budget::new(64 << 20),
        Duration::from_secs(600),
        Arc::new(Cancel::default()),
    );
    let (decoder, fuel) = (CaseDecoder::new(request, &allowance)?, Fuel::new(&allowance));
    let spans = RawRequest::survey(request).into_iter().flat_map(RawRequest::spans);
    spans.map(|span| decoder.case(request, RawPosition::new(&request[span])?, &fuel)).collect()
}

fn assert_comes_back(case: &Case) {
    let (mut request, mut attachments) = (Vec::new(), Attachments::default());
    wire::write_position(&mut request, 1, &case.clone().into(), &mut attachments);
    request.extend(attachments.encoded);
    v1::SolveRequest::decode(&*request).unwrap();
    assert_eq!(cases_in(&request).unwrap()[0].data(), case.data());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_is_read_and_comes_back_from_our_own_writer(value in values()) {
        assert_comes_back(&cases_in(&request_of(value)).unwrap()[0]);
    }

    #[test]
    fn a_set_may_list_its_members_in_any_order_and_twice(members in vec("[a-c]{0,3}", 0..200)) {
        let items = members.iter().map(|text| v1::Value { kind: Some(Kind::Text(text.clone())) });
        let set = Kind::Set(v1::Values { items: items.collect(), integers: vec![] });
        let [case] = cases_in(&request_of(v1::Value { kind: Some(set) })).unwrap().try_into().unwrap();
        let answer = Solver::default().solve(case.into(), Method::Direct, &Cancel::default()).unwrap();
        let distinct = Vec::from_iter(BTreeSet::from_iter(members));
        prop_assert_eq!(answer.to_string(), format!("{} {}", distinct.len(), distinct.join(",")));
    }

    #[test]
    fn a_damaged_value_is_refused_or_is_a_value(value in values(), damage in vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut request = request_of(value);
        for (index, byte) in damage {
            *index.get_mut(&mut request) = byte;
        }
        cases_in(&request).iter().flatten().for_each(assert_comes_back);
    }
}
