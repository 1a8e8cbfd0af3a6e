use super::{Kind, find};

/// `text` with each match replaced by its kind.
fn masked(text: &str, kinds: &[Kind]) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let mut found = find(&characters, kinds);
    found.sort_by_key(|(_, range)| std::cmp::Reverse(range.start));
    for (kind, range) in found {
        characters.splice(range, kind.name().to_uppercase().chars());
    }
    characters.into_iter().collect()
}

/// Each case marks its match with « and », which are not part of the text.
#[track_caller]
fn check(kind: Kind, cases: &[&str]) {
    let kinds: Vec<Kind> =
        Kind::ALL.into_iter().filter(|&other| other != Kind::Url || other == kind).collect();
    let mut wrong = Vec::new();
    for case in cases {
        let parts = case.split(['«', '»']).enumerate();
        let name = kind.name().to_uppercase();
        let expected: String = parts.map(|(index, part)| if index % 2 == 1 { &name } else { part }).collect();
        let got = masked(&case.replace(['«', '»'], ""), &kinds);
        if got != expected {
            wrong.push(format!("{case:?} gave {got:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn emails_survive_stray_spaces_and_breaks() {
    check(
        Kind::Email,
        &[
            "Write to «jane.doe@example.com» today",
            "Email:«jane@example.co.uk», thanks",
            "<«j+x@example.org»>",
            "to «jane.doe @example.com» now",
            "to «jane.doe@ example.com» now",
            "to «jane @ example.com» now",
            "to «jane@example. com» now",
            "to «jane@example .com» now",
            "to «jane. doe@example.com» now",
            "to «jane@exam ple.com» now",
            "to «jane@example.c om» now",
            "to «jane@example,com» now",
            "to «jane©example.c0m» now",
            "to «jane.doe@\nexample.com» now",
            "to «jane@example.co. uk» now",
            "Thanks. «jane@example.com.» Then go",
            "Email\n«a@example.com»\n«b@example.com»",
            "«zoë@example.de» is",
            "to «jane.d oe@example.com» now",
            "to «jane@example com» now",
            "follow @jane today",
            "npm i react@18.2.0",
            "root@server:~$ ls",
            "3 @ 4.50 each",
        ],
    );
}

#[test]
fn cards_and_ibans_survive_a_misread_digit() {
    check(
        Kind::Card,
        &[
            "Card «4111 1111 1111 1111» expires 12/29",
            "«4111 1111 1111 1111» 12/29",
            "«4111-1111-1111-1112» ok",
            "«4l11 1111 11I1 1111» ok",
            "«5500000000000004» ok",
            "«3782 822463 10005» ok",
            "«4111 1111 11 11 1111» ok",
            "pay «4111 1111\n1111 1111» now",
            "«4111 1111 1111 1111»\n«5500 0000 0000 0004»",
            "«4111 1111 111 1111» ok",
            "Order 1234 5678 9012 3456",
            "2023 2024 2025 2027",
            "at 1767000000000 ms",
        ],
    );
    check(
        Kind::Iban,
        &[
            "IBAN «DE89 3704 0044 0532 0130 00» BIC",
            "«GB82 WEST 1234 5698 7654 32» 2026",
            "«DE89370400440532013000» ok",
            "«DE89 37O4 0044 0582 0130 00» PAID",
            "«FR14 2004 1010 0505\n0001 3M02 606» ok",
            "«NL91 ABNA 0417 1643 01» ok",
        ],
    );
}

#[test]
fn phones_and_ip_addresses_are_told_from_other_numbers() {
    check(
        Kind::Phone,
        &[
            "Call «+1 (415) 555-0132» now",
            "on «+44 20 7946 0958» or",
            "«(415) 555-O132» ok",
            "«415-555-0132» ok",
            "«415.555.0132» ok",
            "«020 7946 0958» ok",
            "«06 12 34 56 78» ok",
            "Tel: «4155550132»",
            "«+14155550132» ok",
            "on «+44 20 7946\n0958» or",
            "«555-0132» ok",
            "2026-03-14 09:30",
            "01.02.2026 12",
            "Total 1,234,567.89",
            "Order 12345678",
            "0.123456789012",
            "+12.345678",
            "pages 100-2000",
            "(2026-03-14)",
        ],
    );
    check(
        Kind::Ip,
        &[
            "host «192.168.1.20» up",
            "«10.0.0.1»:8080",
            "«192.168. 1.20» up",
            "«l92.168.O.1» up",
            "«192.168,1.20» up",
            "«2001:db8::8a2e:370:7334» up",
            "«fe80::1ff:fe23:4567:890a» up",
            "«10.0.0.1/24» up",
            "version 1.2.3",
            "v1.2.3.4",
            "12:30:45",
            "std::fs::read",
            "1,234,567,890",
            "120.0.6099.109",
        ],
    );
}

#[test]
fn keys_are_covered_whole_and_their_neighbours_spared() {
    check(
        Kind::Key,
        &[
            "API_KEY=«sk-test-4eC39HqLyjWDarjtT1zdp7dc»\nDB_HOST=localhost",
            "id «AKIAIOSFODNN7EXAMPLE» is",
            "use «9f86d081884c7d659a2feaa0c55ad015» here",
            "«wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY» here",
            "key «q7Zr2LmX9vTb4KdW8sYh3NcP\n6fGj1» expires",
            "key «q7Zr2LmX9vTb4\nKdW8sYh3NcP» expires",
            "key «q7Zr2LmX9vTb4KdW8sYh3NcP»\nExpires in May",
            "key «q7Zr2LmX9vTb 4KdW8sYh3NcP» is set",
            "key «q7Zr2LmX9v$b4KdW8sYh3NcP» 2026-03-14",
            "Password: «hunter22» Remember",
            "\"«dGhpcyBpcyBhIHNlY3JldCBrZXk=»\"",
            "is «sk-proj-\nq7Zr2LmX9vTb4KdW8sYh3NcP» now",
            "«550e8400-e29b-41d4-a716-446655440000» ok",
            "key «q7Zr2LmX9vTb4KdW8sYh3NcP\n42»",
            "internationalization responsibilities",
            "getElementsByTagNameNS XMLHttpRequestUpload",
            "a1b2c3d\n9f86d08\n4c7d659\n2feaa0c",
            "/usr/local/lib/python3.11/site-packages/numpy",
            "x86_64-unknown-linux-gnu",
            "IMG_20260314_093012_edited.jpg",
            "MAX_CONCURRENT_CONNECTIONS_PER_HOST",
            "Geschwindigkeitsbegrenzung",
            "2026-03-14T09:30:12.123456Z",
            "src/components/Button/index.test.tsx",
            "https://example.com/docs/getting-started/install.html",
        ],
    );
}

#[test]
fn random_strings_are_keys_in_any_alphabet() {
    let mut random = fastrand::Rng::with_seed(3);
    let lower = "abcdefghijklmnopqrstuvwxyz";
    let upper = lower.to_uppercase();
    let digits = "0123456789";
    let base62 = [lower, &upper, digits].concat();
    for alphabet in [
        "0123456789abcdef",
        &base62,
        &[&base62, "+/"].concat(),
        &[lower, digits].concat(),
        &[&upper, "234567"].concat(),
        &[lower, &upper].concat(),
    ] {
        let mut key = || {
            (0..32)
                .filter_map(|_| random.choice(alphabet.as_bytes()))
                .map(|&byte| char::from(byte))
                .collect::<String>()
        };
        let missed: Vec<_> =
            (0..500).map(|_| key()).filter(|key| masked(key, &[Kind::Key]) != "KEY").collect();
        assert!(missed.len() <= 5, "{} {missed:?}", missed.len());
    }
}

#[test]
fn urls_are_found_only_on_request() {
    check(
        Kind::Url,
        &["see «https://example.com/a?b=1» now", "«www.example.org» or «example.com/docs» now", "main.rs"],
    );
    assert_eq!(
        masked("https://example.com/a 4111 1111 1111 1111", &[Kind::Phone]),
        "https://example.com/a 4111 1111 1111 1111"
    );
}
