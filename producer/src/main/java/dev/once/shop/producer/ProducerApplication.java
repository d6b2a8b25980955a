package dev.once.shop.producer;

import dev.once.Idempotent;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.HeaderParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The upstream shop service. */
@SpringBootApplication(proxyBeanMethods = false)
public class ProducerApplication {

    public static void main(String[] args) {
        SpringApplication.run(ProducerApplication.class, args);
    }

    @Bean
    OperationCustomizer idempotencyKeyInOpenApi() {
        return (operation, handler) -> {
            if (handler.hasMethodAnnotation(Idempotent.class)) {
                operation.addParametersItem(new HeaderParameter()
                        .name("Idempotency-Key")
                        .required(true)
                        .description("The same for each retry. The body field idempotencyKey may stand in for it.")
                        .schema(new StringSchema().minLength(1).maxLength(300)));
                operation
                        .getResponses()
                        .addApiResponse("400", because("The request or its key is invalid."))
                        .addApiResponse("409", because("Refused; with Retry-After, send the same request again."))
                        .addApiResponse("422", because("The key was used for another request."));
            }
            return operation;
        };
    }

    private static ApiResponse because(String description) {
        return new ApiResponse().description(description);
    }
}
