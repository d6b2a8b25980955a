package dev.once.shop.service;

import static java.util.stream.Collectors.joining;

import dev.once.internal.database.Failures;
import java.util.List;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.TypeMismatchException;
import org.springframework.context.MessageSourceResolvable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import tools.jackson.core.JacksonException;

/** Turns each failure in Spring MVC into a problem that names its cause, and never shows the service's insides. */
@RestControllerAdvice
final class Problems extends ResponseEntityExceptionHandler {
    private static final int FAULTS_SHOWN = 10;

    @Override
    protected ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        if (NestedExceptionUtils.getMostSpecificCause(e) instanceof BodyLimitFilter.TooLarge tooLarge) {
            return tooLarge(tooLarge);
        }
        return problem(
                status,
                e.getCause() instanceof JacksonException fault
                        ? JsonFaults.describe(fault)
                        : "The request needs a JSON body.");
    }

    @Override
    protected ResponseEntity<Object> handleMethodArgumentNotValid(
            MethodArgumentNotValidException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return invalid(status, e.getAllErrors().stream().map(error -> describe("The request", error)));
    }

    @Override
    protected ResponseEntity<Object> handleHandlerMethodValidationException(
            HandlerMethodValidationException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return invalid(
                status,
                e.getParameterValidationResults().stream()
                        .flatMap(result -> result.getResolvableErrors().stream()
                                .map(error ->
                                        describe(result.getMethodParameter().getParameterName(), error))));
    }

    @Override
    protected ResponseEntity<Object> handleTypeMismatch(
            TypeMismatchException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return problem(status, "%s must be %s.".formatted(e.getPropertyName(), JsonFaults.kind(e.getRequiredType())));
    }

    @ExceptionHandler
    ResponseEntity<Object> tooLarge(BodyLimitFilter.TooLarge e) {
        return problem(HttpStatus.CONTENT_TOO_LARGE, e.getMessage());
    }

    @ExceptionHandler
    ResponseEntity<Object> unreadableForm(InvalidParameterException e) {
        return problem(HttpStatusCode.valueOf(e.getErrorCode()), e.getMessage());
    }

    @ExceptionHandler
    ResponseEntity<Object> unexpected(Exception e) {
        if (Failures.of(e, List.of()) == Failures.Kind.OWN) {
            logger.error("A request failed", e);
            return problem(HttpStatus.INTERNAL_SERVER_ERROR, "The request failed. The service's log says why.");
        }
        logger.warn("A request failed on the database: " + Failures.name(e));
        return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE)
                .header(HttpHeaders.RETRY_AFTER, "1")
                .body(ProblemDetail.forStatusAndDetail(
                        HttpStatus.SERVICE_UNAVAILABLE, "The database is not available. Send the same request again."));
    }

    private static String describe(@Nullable String name, MessageSourceResolvable error) {
        if (error instanceof FieldError field) {
            return field.getField() + " " + (field.isBindingFailure() ? "cannot be read" : field.getDefaultMessage());
        }
        return name + " " + error.getDefaultMessage();
    }

    private static ResponseEntity<Object> invalid(HttpStatusCode status, Stream<String> faults) {
        return problem(status, faults.sorted().limit(FAULTS_SHOWN).collect(joining("; ", "", ".")));
    }

    private static ResponseEntity<Object> problem(HttpStatusCode status, @Nullable String detail) {
        return ResponseEntity.status(status).body(ProblemDetail.forStatusAndDetail(status, detail));
    }
}
