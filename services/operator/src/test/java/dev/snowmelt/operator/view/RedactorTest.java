package dev.snowmelt.operator.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactorTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            write to zoë.k+1@mail.example.org today => write to [e-mail] today
            call +44 (20) 7946-0958 or 555.0100.22 => call [number] or [number]
            card 4111 1111 1111 1111, ssn 078-05-1120 => card [number], ssn [number]
            DE89 3704 0044 0532 0130 00 => [IBAN]
            from 192.0.2.7 and 2001:db8::1 => from [IP address] and [IP address]
            postgres://app:hunter2@db/shop => postgres://[secret]@db/shop
            Authorization: Bearer abc.def.ghi => Authorization: [secret]
            key AKIAABCDEFGHIJKLMNOP => key [secret]
            x 9f86d081884c7d659a2feaa0c55ad015 => x [secret]
            -----BEGIN RSA PRIVATE KEY----- MIIB => [secret]
            user=7&password=two words&page=3 => user=7&password=[masked]&page=3
            {"a":{"firstName":"Kim \\" Lee"},"n":2} => {"a":{"firstName":[masked]},"n":2}
            {"n":2,"address":{"city":"Oslo"}} => {"n":2,"address":[masked]
            shipped on 2027-01-02 at 10:15:00, order 4242 => shipped on 2027-01-02 at 10:15:00, order 4242
            2027-01-02T10:15:00.123456Z => 2027-01-02T10:15:00.123456Z
            0f8fad5b-d9cb-469f-a165-70867728950e => 0f8fad5b-d9cb-469f-a165-70867728950e
            """)
    void hidesWhatLooksPersonalOrSecret(String value, String shown) {
        assertThat(Redactor.text(value)).isEqualTo(shown);
    }

    @Test
    void anIdIsShownAndACardsNumberIsNot() {
        assertThat(Stream.of("123456789", "4111111111111112", "4111111111111111")
                        .map(Redactor::number))
                .containsExactly("123456789", "4111111111111112", "[number]");
    }

    @Test
    void aLongValueIsCutAfterItIsScanned() {
        assertThat(Redactor.text("x ".repeat(57) + "someone@example.com " + "1:".repeat(500_000)))
                .hasSize(123)
                .doesNotContain("some");
    }

    @Test
    void someNamesGiveAColumnAway() {
        assertThat(List.of("C_NAME", "lastName", "E-Mail", "DATE_OF_BIRTH", "client ip", "API_KEY"))
                .allMatch(Redactor::isTelling);
        assertThat(List.of("ID", "SHIPPED_AT", "ORDER_KEY", "DESCRIPTION", "TRIP"))
                .noneMatch(Redactor::isTelling);
    }
}
