package dev.once.shop.producer.point;

/** The answer to a charge. */
public record Charged(String status, long currentBalance, String message) {

    public static Charged to(long balance) {
        return new Charged("SUCCESS", balance, "충전이 완료되었습니다.");
    }
}
