package dev.once.shop.service;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Refuses a body over 1 MiB: at once if its length is declared, and otherwise when that much has been read. */
final class BodyLimitFilter extends HttpFilter {
    private static final int LIMIT = 1024 * 1024;
    private static final String REFUSAL = "The request body is larger than 1 MiB. Send it in smaller requests.";

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        long declared = request.getContentLengthLong();
        if (declared > LIMIT) {
            response.sendError(413, REFUSAL);
        } else {
            chain.doFilter(declared < 0 ? new CountedRequest(request) : request, response);
        }
    }

    static final class TooLarge extends IOException {
        TooLarge() {
            super(REFUSAL);
        }
    }

    private static final class CountedRequest extends HttpServletRequestWrapper {
        private long read;

        CountedRequest(HttpServletRequest request) {
            super(request);
        }

        private void count(int bytes) throws TooLarge {
            read += Math.max(bytes, 0);
            if (read > LIMIT) {
                throw new TooLarge();
            }
        }

        @Override
        public ServletInputStream getInputStream() throws IOException {
            ServletInputStream body = super.getInputStream();
            return new ServletInputStream() {
                @Override
                public int read() throws IOException {
                    int next = body.read();
                    count(next < 0 ? 0 : 1);
                    return next;
                }

                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    int bytes = body.read(buffer, offset, length);
                    count(bytes);
                    return bytes;
                }

                @Override
                public boolean isFinished() {
                    return body.isFinished();
                }

                @Override
                public boolean isReady() {
                    return body.isReady();
                }

                @Override
                public void setReadListener(ReadListener listener) {
                    body.setReadListener(listener);
                }
            };
        }
    }
}
