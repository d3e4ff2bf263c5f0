//! Corners of C# that an optimiser or a tier could get wrong.

use mvm_tests::eval_on_both_tiers;

#[test]
fn division_by_a_constant_truncates_toward_zero() {
    const DIVIDENDS: [i32; 9] = [i32::MIN, -65537, -32, -17, -1, 0, 16, 65536, i32::MAX];
    for divisor in [2, 3, 16, 65537, 1 << 30, i32::MAX] {
        let source = format!(
            "static class P {{ public static string Run(params int[] all) {{
                string text = null; foreach (int n in all) text += n / {divisor} + \":\" + n % {divisor} + \" \"; return text; }} }}"
        );
        let expected: String = DIVIDENDS.map(|n| format!("{}:{} ", n / divisor, n % divisor)).concat();
        let call = format!("P.Run({})", DIVIDENDS.map(|n| n.to_string()).join(", "));
        assert_eq!(eval_on_both_tiers(&source, &call), expected);
    }
}

#[test]
fn an_index_is_checked_before_the_arguments_are_evaluated() {
    let source = "struct Tally { int sum; public void Add(int n) { sum += n; } }
        static class P { public static int Run(Tally[] all, int n) { try { all[n].Add(n++); } catch { } return n; } }";
    assert_eq!(eval_on_both_tiers(source, "P.Run(new Tally[1], 5)"), "5");
}
