"""What cannot be recorded from Hive 2.3.9: later releases' functions, warnings, and the places where it crashes."""

import pytest

from hive_kernel import HiveError


def test_murmur_hash_is_that_of_hive_4(hive):
    values = ["''", "'Hive'", "'warehouse'", "'é'", "'数据😀!'", "-2S", "-5L", "date '2024-05-01'"]
    result = hive.execute(f"select {', '.join(f'murmur_hash({value})' for value in values)}")
    assert list(result) == [
        (-965378730, 272310106, 969262172, -527561221, 551379173, 864251930, -1904124550, 1777049705)
    ]


def test_murmur_hash_of_a_fraction_is_that_of_hive_4(hive):
    hashes = {"1.5D": 76905473, "-0.1D": 1144969661, "double('NaN')": 1138026565, "float(-0.1D)": -1313558530}
    hashes |= {"0BD": 500407381, "100BD": 275017581, "128BD": -1144278644, "-1.28BD": 1104592682}
    hashes |= {"float(1.5D)": -1009260869, "cast(1.5 as decimal(9,4))": 864210675}
    assert list(hive.execute(f"select {', '.join(f'murmur_hash({value})' for value in hashes)}")) == [
        (*hashes.values(),)
    ]


@pytest.mark.parametrize(
    ("arguments", "bucket"),
    [
        ("-1, 0, 10, 5", 0),
        ("0, 0, 10, 5", 1),
        ("10, 0, 10, 5", 6),
        ("0.3, 0.1, 0.5, 2", 2),
        ("9.99D, 0, 10, 5", 5),
        ("7, 10, 0, 5", 2),
        ("0, 10, 0, 5", 6),
        ("null, 0, 10, 5", None),
    ],
)
def test_width_bucket_counts_from_the_start_in_either_direction(hive, arguments, bucket):
    assert list(hive.execute(f"select width_bucket({arguments})")) == [(bucket,)]


@pytest.mark.parametrize(
    ("call", "warning"),
    [
        ("substring_index(item, '::', -1)", "only the first character"),
        ("field(qty, '1', '2')", "cast them to one type"),
        ("mask_first_n(item, qty)", "not a constant"),
        ("mask_hash(item)", "SHA-256"),
    ],
)
def test_a_surprising_answer_comes_with_a_warning(shop, call, warning):
    assert warning in shop.execute(f"select {call} from sales").warnings[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("repeat(item, 2000000000)", "too long to make"),
        ("lpad(item, 2000000000, '.')", "too long to make"),
        ("printf('%999999999s', item)", "too long"),
        ("repeat(item, 50000000)", "too long to make at once"),
        ("printf('%200000000s', item)", "too long to make at once"),
        ("width_bucket(qty, 1, 1, 5)", "two different ends"),
        ("in_file(item, 'absent.txt')", "cannot read absent.txt"),
        ("reflect('java.lang.System', 'getenv')", "java.lang.System.getenv() is not supported"),
        ("reflect(item, 'toString')", "not a constant is not supported"),
        ("format_number(qty, '0.0E0')", "exponent in a pattern of format_number is not supported"),
    ],
)
def test_a_call_that_cannot_be_answered_says_why_in_one_line(shop, call, message):
    with pytest.raises(HiveError) as refusal:
        shop.execute(f"select {call} from sales")
    assert message in refusal.value.message
    assert "\n" not in refusal.value.message


def test_calls_that_crash_hive_give_the_plain_answer(hive):
    sql = "select unhex('ß'), conv('', 10, 2), conv(-1250, 10, 36), format_number(7Y, 1L)"
    assert list(hive.execute(sql)) == [(None, "0", "3W5E11264SFTQ", "7.0")]
