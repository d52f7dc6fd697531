// A ball that bounces along one line of the terminal. Run it in this folder, and open the address that it prints.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "tune.hpp"

struct Ball {
    float gravity = 10;
    float jump = 20;
    std::string look = "*";
};

static const tune::fields<Ball> ball_fields = {
    tune::field("gravity", &Ball::gravity),
    tune::field("jump", &Ball::jump),
    tune::field("look", &Ball::look),
};

int main() {
    Ball ball;
    const tune::handle following = tune::load("assets/ball.json", ball_fields, ball);
    if (!following) {
        std::cerr << tune::error() << '\n';
        return 1;
    }
    constexpr float step = 0.02F, width = 70;
    for (float height = 0, speed = 0;; std::this_thread::sleep_for(std::chrono::duration<float>(step))) {
        tune::frame();
        speed = height > 0 ? speed - ball.gravity * step : ball.jump;
        height = std::clamp(height + speed * step, 0.0F, width);
        const std::string before(static_cast<std::size_t>(height), ' '), after(static_cast<std::size_t>(width - height), ' ');
        std::cout << "\r|" << before << ball.look << after << ' ' << std::flush;
    }
}
